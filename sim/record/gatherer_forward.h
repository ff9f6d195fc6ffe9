// For what holds a pointer to the counting of costs, and need not see inside it.
#pragma once

namespace gridlens::record {

class CostLog;
class WarpGatherer;

} // namespace gridlens::record

gridlens_library(session SOURCES document.cpp session.cpp session_compare.cpp user_state.cpp what_if.cpp
                 USES gridlens_render gridlens_runner gridlens_lessons gridlens_format gridlens_text gridlens_report)

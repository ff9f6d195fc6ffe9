// NVTX's C interface. Ranges and marks name stretches of gridlens's timeline; colours, payloads and domains are
// ignored.
#pragma once

#include "../gridlens/ranges.h"

#include <stdint.h>
#include <string.h>
#include <wchar.h>

#define NVTX_VERSION 3

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
// It points at a copy of the text.
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;

enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB };

enum nvtxMessageType_t {
    NVTX_MESSAGE_UNKNOWN,
    NVTX_MESSAGE_TYPE_ASCII,
    NVTX_MESSAGE_TYPE_UNICODE,
    NVTX_MESSAGE_TYPE_REGISTERED,
};

enum nvtxPayloadType_t {
    NVTX_PAYLOAD_UNKNOWN,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
    NVTX_PAYLOAD_TYPE_INT64,
    NVTX_PAYLOAD_TYPE_DOUBLE,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
    NVTX_PAYLOAD_TYPE_INT32,
    NVTX_PAYLOAD_TYPE_FLOAT,
};

union nvtxMessageValue_t {
    const char* ascii;
    const wchar_t* unicode;
    nvtxStringHandle_t registered;
};

typedef struct nvtxEventAttributes_v2 {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union payload_t {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
        uint32_t uiValue;
        int32_t iValue;
        float fValue;
    } payload;
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxEventAttributes_t;

#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

// The start of a name, with a ? for each wide character beyond ASCII.
struct __nvtx_name {
    char text[80] = {};

    explicit __nvtx_name(const wchar_t* __wide) { narrow(__wide); }
    explicit __nvtx_name(const nvtxEventAttributes_t* __event) {
        if (__event == nullptr || __event->messageType == NVTX_MESSAGE_UNKNOWN || __event->message.ascii == nullptr)
            return;
        if (__event->messageType == NVTX_MESSAGE_TYPE_UNICODE) {
            narrow(__event->message.unicode);
        } else {
            strncpy(text, __event->message.ascii, sizeof text - 1);
        }
    }
    void narrow(const wchar_t* __wide) {
        for (size_t __at = 0; __wide != nullptr && __wide[__at] != 0 && __at + 1 < sizeof text; ++__at)
            text[__at] = __wide[__at] < 128 ? (char)__wide[__at] : '?';
    }
};

// clang-format off
inline int nvtxRangePushA(const char* __name) { return __cudaRangePush(__name); }
inline int nvtxRangePushW(const wchar_t* __name) { return __cudaRangePush(__nvtx_name(__name).text); }
inline int nvtxRangePushEx(const nvtxEventAttributes_t* __event) { return __cudaRangePush(__nvtx_name(__event).text); }
inline int nvtxRangePop() { return __cudaRangePop(); }
inline nvtxRangeId_t nvtxRangeStartA(const char* __name) { return __cudaRangeStart(__name); }
inline nvtxRangeId_t nvtxRangeStartW(const wchar_t* __name) { return __cudaRangeStart(__nvtx_name(__name).text); }
inline nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t* __event) { return __cudaRangeStart(__nvtx_name(__event).text); }
inline void nvtxRangeEnd(nvtxRangeId_t __range) { __cudaRangeEnd(__range); }
inline void nvtxMarkA(const char* __name) { nvtxRangeEnd(nvtxRangeStartA(__name)); }
inline void nvtxMarkW(const wchar_t* __name) { nvtxRangeEnd(nvtxRangeStartW(__name)); }
inline void nvtxMarkEx(const nvtxEventAttributes_t* __event) { nvtxRangeEnd(nvtxRangeStartEx(__event)); }

inline nvtxDomainHandle_t nvtxDomainCreateA(const char*) { return nullptr; }
inline nvtxDomainHandle_t nvtxDomainCreateW(const wchar_t*) { return nullptr; }
inline void nvtxDomainDestroy(nvtxDomainHandle_t) {}
inline int nvtxDomainRangePushEx(nvtxDomainHandle_t, const nvtxEventAttributes_t* __event) { return nvtxRangePushEx(__event); }
inline int nvtxDomainRangePop(nvtxDomainHandle_t) { return nvtxRangePop(); }
inline nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t, const nvtxEventAttributes_t* __event) { return nvtxRangeStartEx(__event); }
inline void nvtxDomainRangeEnd(nvtxDomainHandle_t, nvtxRangeId_t __range) { nvtxRangeEnd(__range); }
inline void nvtxDomainMarkEx(nvtxDomainHandle_t, const nvtxEventAttributes_t* __event) { nvtxMarkEx(__event); }
inline nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t, const char* __text) { return (nvtxStringHandle_t)strdup(__text); }
inline nvtxStringHandle_t nvtxDomainRegisterStringW(nvtxDomainHandle_t, const wchar_t* __text) { return (nvtxStringHandle_t)strdup(__nvtx_name(__text).text); }

inline void nvtxInitialize(const void*) {}
inline void nvtxNameCategoryA(uint32_t, const char*) {}
inline void nvtxNameCategoryW(uint32_t, const wchar_t*) {}
inline void nvtxDomainNameCategoryA(nvtxDomainHandle_t, uint32_t, const char*) {}
inline void nvtxDomainNameCategoryW(nvtxDomainHandle_t, uint32_t, const wchar_t*) {}
inline void nvtxNameOsThreadA(uint32_t, const char*) {}
// clang-format on

#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxMark nvtxMarkA
#define nvtxNameOsThread nvtxNameOsThreadA

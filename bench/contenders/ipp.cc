// Intel IPP's radix sort, with the allocation of its buffer.
#include "adapt.h"

#include <ipp.h>

#include <climits>
#include <string>

namespace
{

constexpr Ipp64u sse42_features = ippCPUID_MMX | ippCPUID_SSE | ippCPUID_SSE2 | ippCPUID_SSE3 |
                                  ippCPUID_SSSE3 | ippCPUID_SSE41 | ippCPUID_SSE42;
constexpr Ipp64u avx2_features = sse42_features | ippCPUID_MOVBE | ippCPUID_AVX |
                                 ippAVX_ENABLEDBYOS | ippCPUID_AES | ippCPUID_CLMUL |
                                 ippCPUID_RDRAND | ippCPUID_F16C | ippCPUID_AVX2;

template <class Key, class IppKey, IppDataType type, IppStatus (*sort)(IppKey *, int, Ipp8u *)>
struct RadixSort {
    bool operator()(Key *keys, size_t n) const
    {
        if (n == 0)
            return true;
        const int length = static_cast<int>(n);
        int buffer_size = 0;
        if (n > INT_MAX || ippsSortRadixGetBufferSize(length, type, &buffer_size) != ippStsNoErr)
            return false;
        Ipp8u *buffer = ippsMalloc_8u(buffer_size);
        const IppStatus status = sort(reinterpret_cast<IppKey *>(keys), length, buffer);
        ippsFree(buffer);
        return status == ippStsNoErr;
    }
};

template <class... Sorts> struct Overloads : Sorts... {
    using Sorts::operator()...;
};

using AnyRadixSort = Overloads<RadixSort<uint8_t, Ipp8u, ipp8u, ippsSortRadixAscend_8u_I>,
                               RadixSort<uint16_t, Ipp16u, ipp16u, ippsSortRadixAscend_16u_I>,
                               RadixSort<int16_t, Ipp16s, ipp16s, ippsSortRadixAscend_16s_I>,
                               RadixSort<uint32_t, Ipp32u, ipp32u, ippsSortRadixAscend_32u_I>,
                               RadixSort<int32_t, Ipp32s, ipp32s, ippsSortRadixAscend_32s_I>,
                               RadixSort<uint64_t, Ipp64u, ipp64u, ippsSortRadixAscend_64u_I>,
                               RadixSort<int64_t, Ipp64s, ipp64s, ippsSortRadixAscend_64s_I>,
                               RadixSort<float, Ipp32f, ipp32f, ippsSortRadixAscend_32f_I>,
                               RadixSort<double, Ipp64f, ipp64f, ippsSortRadixAscend_64f_I>>;

} // namespace

// The features are set outright, so that IPP's choice of code doesn't depend on the CPU's maker.
BENCH_EXPORT const char *bench_start_ipp(const char *isa)
{
    const std::string ceiling = isa;
    Ipp64u features = ceiling == "avx2" ? avx2_features : sse42_features;
    if (ceiling == "avx512")
        ippGetCpuFeatures(&features, nullptr);
    if (ippSetCpuFeatures(features) < ippStsNoErr)
        return nullptr;
    const IppLibraryVersion *library = ippsGetLibVersion();
    if (ceiling == "avx2" && std::string(library->targetCpu, 2) != "l9")
        return nullptr;
    static const std::string version = std::string(library->Version) + ", " + library->Name;
    return version.c_str();
}

BENCH_EXPORT Outcome bench_sort_ipp(const Job *job)
{
    return sort_any_type(*job, AnyRadixSort());
}

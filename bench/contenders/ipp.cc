// Intel IPP's radix sorts and top-k, with the allocation of their buffers.
#include "adapt.h"

#include <ipp.h>

#include <climits>
#include <memory>
#include <string>
#include <vector>

namespace
{

constexpr Ipp64u sse42_features = ippCPUID_MMX | ippCPUID_SSE | ippCPUID_SSE2 | ippCPUID_SSE3 |
                                  ippCPUID_SSSE3 | ippCPUID_SSE41 | ippCPUID_SSE42;
constexpr Ipp64u avx2_features = sse42_features | ippCPUID_MOVBE | ippCPUID_AVX |
                                 ippAVX_ENABLEDBYOS | ippCPUID_AES | ippCPUID_CLMUL |
                                 ippCPUID_RDRAND | ippCPUID_F16C | ippCPUID_AVX2;

// Allocated once for all of a job's arrays. IPP refuses the nullptr that stands for a failure.
class Buffer
{
  public:
    Ipp8u *at_least(size_t size)
    {
        if (size > capacity) {
            bytes.reset(static_cast<Ipp8u *>(ippMalloc_L(static_cast<IppSizeL>(size))));
            capacity = size;
        }
        return bytes.get();
    }

    Ipp8u *sized_by(IppStatus (*size_for)(int, IppDataType, int *), size_t n, IppDataType type)
    {
        int size = 0;
        if (n > INT_MAX || size_for(static_cast<int>(n), type, &size) != ippStsNoErr)
            return nullptr;
        return at_least(static_cast<size_t>(size) + 1);
    }

  private:
    std::unique_ptr<Ipp8u, decltype(&ippFree)> bytes{nullptr, ippFree};
    size_t capacity = 0;
};

template <class Key, class IppKey, IppDataType type, IppStatus (*sort)(IppKey *, int, Ipp8u *)>
struct RadixSort {
    bool operator()(Key *keys, size_t n, Buffer &buffer) const
    {
        return n == 0 || sort(reinterpret_cast<IppKey *>(keys), static_cast<int>(n),
                              buffer.sized_by(ippsSortRadixGetBufferSize, n, type)) == ippStsNoErr;
    }
};

template <class Key, class IppKey, IppDataType type,
          IppStatus (*sort)(const IppKey *, Ipp32s, Ipp32s *, int, Ipp8u *)>
struct IndexSort {
    bool operator()(const Key *keys, size_t n, Ipp32s *indices, Buffer &buffer) const
    {
        return sort(reinterpret_cast<const IppKey *>(keys), sizeof(Key), indices,
                    static_cast<int>(n),
                    buffer.sized_by(ippsSortRadixIndexGetBufferSize, n, type)) == ippStsNoErr;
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

using AnyIndexSort = Overloads<IndexSort<uint32_t, Ipp32u, ipp32u, ippsSortRadixIndexAscend_32u>,
                               IndexSort<uint64_t, Ipp64u, ipp64u, ippsSortRadixIndexAscend_64u>,
                               IndexSort<float, Ipp32f, ipp32f, ippsSortRadixIndexAscend_32f>,
                               IndexSort<double, Ipp64f, ipp64f, ippsSortRadixIndexAscend_64f>>;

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
    // IPP calls its AVX2 code l9, and its AVX-512 code k0 or k1.
    const char code = library->targetCpu[0];
    if ((ceiling == "avx2" && code != 'l') || (ceiling == "avx512" && code != 'k'))
        return nullptr;
    static const std::string version = std::string(library->Version) + ", " + library->Name;
    return version.c_str();
}

BENCH_EXPORT Outcome bench_sort_ipp(const Job *job)
{
    Buffer buffer;
    return sort_any_type(*job,
                         [&](auto *keys, size_t n) -> decltype(AnyRadixSort()(keys, n, buffer)) {
                             return AnyRadixSort()(keys, n, buffer);
                         });
}

BENCH_EXPORT Outcome bench_argsort_ipp(const Job *job)
{
    Buffer buffer;
    return argsort_arrays<Ipp32s>(*job, [&](const auto *keys, size_t n, Ipp32s *indices) {
        return AnyIndexSort()(keys, n, indices, buffer);
    });
}

BENCH_EXPORT Outcome bench_first_ipp(const Job *job)
{
    if (job->type != SHOAL_F32)
        return Outcome::unsupported;
    const auto n = static_cast<Ipp64s>(job->n);
    const auto k = static_cast<Ipp64s>(job->count);
    const IppTopKMode method = ippTopKRadix; // for the top 100, ippTopKAuto picks a slower one
    auto *largest = static_cast<Ipp32f *>(job->output);
    std::vector<Ipp64s> indices(job->count);
    Buffer buffer;
    Ipp64s size = 0;
    return done_if(ippsTopKGetBufferSize(n, k, ipp32f, method, &size) == ippStsNoErr &&
                   ippsTopKInit_32f(largest, indices.data(), k) == ippStsNoErr &&
                   ippsTopK_32f(static_cast<const Ipp32f *>(job->keys), 0, sizeof(Ipp32f), n,
                                largest, indices.data(), k, method,
                                buffer.at_least(static_cast<size_t>(size) + 1)) == ippStsNoErr);
}

/* Any of Thrust's headers. A kernel gets the small things that it shares with C++'s library. */
#if defined(__cplusplus) && !defined(SHOAL_THRUST)
#define SHOAL_THRUST

#include <cuda/functional>
#include <tuple>

/* clang-format off */
namespace thrust
{
using ::max; using ::min; using std::swap;
using std::pair; using std::make_pair;
using std::tuple; using std::make_tuple; using std::tie; using std::get;
using std::plus; using std::multiplies; using std::less; using std::greater;
using cuda::maximum; using cuda::minimum;
} // namespace thrust
/* clang-format on */

#endif

// Gravity among n bodies, in either precision, chosen through traits.
#include <string>

template <typename Real> struct Vectors;
template <> struct Vectors<float> {
    typedef float3 Three;
    typedef float4 Four;
};
template <> struct Vectors<double> {
    typedef double3 Three;
    struct Four {
        double x, y, z, w;
    };
};

__constant__ double softening;

template <typename Real> __device__ Real inverse_root(Real x)
{
    return rsqrt(x);
}

template <> __device__ float inverse_root<float>(float x)
{
    return rsqrtf(x);
}

template <typename Real>
__global__ void attract(typename Vectors<Real>::Three *pulls,
                        const typename Vectors<Real>::Four *__restrict__ bodies, Real gravity)
{
    using Body = typename Vectors<Real>::Four;
    extern __shared__ __align__(16) unsigned char memory[];
    Body *tile = reinterpret_cast<Body *>(memory);
    const Body me = bodies[blockIdx.x * blockDim.x + threadIdx.x];
    typename Vectors<Real>::Three pull = {0, 0, 0};
    for (unsigned part = 0; part < gridDim.x; part++) {
        tile[threadIdx.x] = bodies[part * blockDim.x + threadIdx.x];
        __syncthreads();
        for (unsigned i = 0; i < blockDim.x; i++) {
            const Body &other = tile[i];
            Real x = other.x - me.x, y = other.y - me.y, z = other.z - me.z;
            Real near = inverse_root(x * x + y * y + z * z + Real(softening));
            Real strength = gravity * other.w * near * near * near;
            pull.x += x * strength, pull.y += y * strength, pull.z += z * strength;
        }
        __syncthreads();
    }
    pulls[blockIdx.x * blockDim.x + threadIdx.x] = pull;
}

template <typename Real> class System {
public:
    explicit System(const std::string &name) : name_(name) { cudaMalloc(&bodies_, 4096); }
    virtual ~System() { cudaFree(bodies_); }
    virtual void advance(typename Vectors<Real>::Three *pulls);

private:
    std::string name_;
    typename Vectors<Real>::Four *bodies_;
};

template <typename Real> void System<Real>::advance(typename Vectors<Real>::Three *pulls)
{
    attract<Real><<<2, 32, 32 * sizeof *bodies_>>>(pulls, bodies_, 1);
}

template class System<float>;

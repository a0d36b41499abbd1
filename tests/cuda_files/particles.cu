// Particles as structs with methods and operators, which the host prints.
#include <ostream>

inline __host__ __device__ float3 operator+(const float3 &a, const float3 &b)
{
    return make_float3(a.x + b.x, a.y + b.y, a.z + b.z);
}

inline __host__ __device__ float3 operator*(float factor, const float3 &a)
{
    return make_float3(factor * a.x, factor * a.y, factor * a.z);
}

enum class Wall : unsigned char { none, floor };

struct Particle {
    float3 place, speed;
    __device__ void advance(float time, float3 pull)
    {
        speed = speed + time * pull;
        place = place + time * speed;
    }
    void describe(std::ostream &out) const { out << place.y; }
};

std::ostream &operator<<(std::ostream &out, const Particle &particle)
{
    particle.describe(out);
    return out;
}

__global__ void fall(Particle *particles, float3 pull, float time, Wall wall)
{
    Particle &own = particles[threadIdx.x];
    own.advance(time, pull);
    if (wall == Wall::floor)
        own.place.y = fabsf(own.place.y);
}

void fall(std::ostream &log, Particle *particles)
{
    fall<<<1, 8>>>(particles, make_float3(0, -9.81f, 0), 0.1f, Wall::floor);
    cudaDeviceSynchronize();
    log << particles[0];
}

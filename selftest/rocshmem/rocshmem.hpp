/* The calls that tests/shmem/rocshmem.cpp makes, as rocSHMEM 2.0 declares them. The library is in
 * no package registry, so CI compiles the adapter against this. */
#include <cstddef>

namespace rocshmem
{

struct rocshmem_ctx_t {
    void *opaque;
};
using rocshmem_team_t = struct team *;

extern rocshmem_ctx_t ROCSHMEM_CTX_DEFAULT;
extern rocshmem_team_t ROCSHMEM_TEAM_WORLD;

void rocshmem_init();
void rocshmem_finalize();
int rocshmem_my_pe();
int rocshmem_n_pes();
void *rocshmem_malloc(size_t);
void rocshmem_free(void *);
void rocshmem_barrier_all();

void rocshmem_ctx_int_broadcast(rocshmem_ctx_t, rocshmem_team_t, int *, const int *, int, int);
void rocshmem_ctx_long_broadcast(rocshmem_ctx_t, rocshmem_team_t, long *, const long *, int, int);
int rocshmem_ctx_int_sum_reduce(rocshmem_ctx_t, rocshmem_team_t, int *, const int *, int);
int rocshmem_ctx_long_sum_reduce(rocshmem_ctx_t, rocshmem_team_t, long *, const long *, int);

} // namespace rocshmem

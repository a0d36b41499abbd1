#!/bin/sh
# Usage: mpirun-here.sh -n RANKS PROGRAM [ARGUMENT...]
# mpirun, for tests and benchmarks on this machine alone. The settings are Open MPI's, and others
# ignore them. One that the environment has already is kept.
set -eu

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
# Shared memory and loopback only.
export OMPI_MCA_pml="${OMPI_MCA_pml:-ob1}"
export OMPI_MCA_btl="${OMPI_MCA_btl:-self,vader}"
export OMPI_MCA_oob_tcp_if_include="${OMPI_MCA_oob_tcp_if_include:-lo}"
# There may be more ranks than cores, so a rank that waits gives its core up.
export OMPI_MCA_rmaps_base_oversubscribe=1
export OMPI_MCA_mpi_yield_when_idle="${OMPI_MCA_mpi_yield_when_idle:-1}"

exec "${MPIEXEC:-mpirun}" "$@"

# shellcheck shell=bash
# use_open_mpi_transport ob1|ucx: one of Open MPI's two CUDA paths, with all traffic on this node.
use_open_mpi_transport() {
    if [[ $1 == ucx ]]; then
        export OMPI_MCA_pml=ucx OMPI_MCA_osc=ucx OMPI_MCA_btl=self
        export OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any
        export UCX_TLS=self,sm,cuda_copy,cuda_ipc
    else
        export OMPI_MCA_pml=ob1 OMPI_MCA_osc=^ucx OMPI_MCA_btl=self,smcuda
    fi
}

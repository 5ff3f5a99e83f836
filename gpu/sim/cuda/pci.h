/* Where the CUDA driver and NVML both say that a device is. */
#ifndef GPU_SIM_CUDA_PCI_H
#define GPU_SIM_CUDA_PCI_H

/* The bus is the physical device's number. The domain keeps clear of the machine's own devices. */
enum { CUDA_PCI_DOMAIN = 0x51f0 };
#define CUDA_PCI_FORMAT "%04x:%02x:00.0"

#endif

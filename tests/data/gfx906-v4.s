	.text
	.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
	.section	.text._Z7crowdedILi80EEvPdi,#alloc,#execinstr
	.protected	_Z7crowdedILi80EEvPdi   ; -- Begin function _Z7crowdedILi80EEvPdi
	.globl	_Z7crowdedILi80EEvPdi
	.p2align	8
	.type	_Z7crowdedILi80EEvPdi,@function
_Z7crowdedILi80EEvPdi:                  ; @_Z7crowdedILi80EEvPdi
; %bb.0:
	.section	.rodata,#alloc
	.p2align	6
	.amdhsa_kernel _Z7crowdedILi80EEvPdi
	.end_amdhsa_kernel
	.section	.text._Z7crowdedILi80EEvPdi,#alloc,#execinstr
.Lfunc_end0:
	.size	_Z7crowdedILi80EEvPdi, .Lfunc_end0-_Z7crowdedILi80EEvPdi
	.section	.AMDGPU.csdata
; Kernel info:
; codeLenInByte = 11448
; NumSgprs: 14
; NumVgprs: 64
; ScratchSize: 1132
; MemoryBound: 1
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 1
; VGPRBlocks: 15
; NumSGPRsForWavesPerEU: 14
; NumVGPRsForWavesPerEU: 64
; Occupancy: 4
; WaveLimiterHint : 1
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 1
; COMPUTE_PGM_RSRC2:USER_SGPR: 6
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.text
	.protected	roomy                   ; -- Begin function roomy
	.globl	roomy
	.p2align	8
	.type	roomy,@function
roomy:                                  ; @roomy
; %bb.0:
	.section	.rodata,#alloc
	.p2align	6
	.amdhsa_kernel roomy
	.end_amdhsa_kernel
	.text
.Lfunc_end1:
	.size	roomy, .Lfunc_end1-roomy
	.section	.AMDGPU.csdata
; Kernel info:
; codeLenInByte = 88
; NumSgprs: 6
; NumVgprs: 4
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 512 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 0
; NumSGPRsForWavesPerEU: 6
; NumVGPRsForWavesPerEU: 4
; Occupancy: 10
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 6
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.protected	_ZN17__HIP_CoordinatesI15__HIP_ThreadIdxE1xE ; @_ZN17__HIP_CoordinatesI15__HIP_ThreadIdxE1xE
	.type	_ZN17__HIP_CoordinatesI15__HIP_ThreadIdxE1xE,@object
	.section	.rodata._ZN17__HIP_CoordinatesI15__HIP_ThreadIdxE1xE,#alloc
	.weak	_ZN17__HIP_CoordinatesI15__HIP_ThreadIdxE1xE
_ZN17__HIP_CoordinatesI15__HIP_ThreadIdxE1xE:
	.zero	1
	.size	_ZN17__HIP_CoordinatesI15__HIP_ThreadIdxE1xE, 1

	.section	".note.GNU-stack"
	.addrsig
	.addrsig_sym _ZN17__HIP_CoordinatesI15__HIP_ThreadIdxE1xE
	.amdgpu_metadata
---
amdhsa.kernels:
  - .args:
      - .address_space:  global
        .offset:         0
        .size:           8
        .value_kind:     global_buffer
      - .offset:         8
        .size:           4
        .value_kind:     by_value
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 12
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 1024
    .name:           _Z7crowdedILi80EEvPdi
    .private_segment_fixed_size: 1132
    .sgpr_count:     14
    .sgpr_spill_count: 0
    .symbol:         _Z7crowdedILi80EEvPdi.kd
    .uses_dynamic_stack: false
    .vgpr_count:     64
    .vgpr_spill_count: 304
    .wavefront_size: 64
  - .args:
      - .address_space:  global
        .offset:         0
        .size:           8
        .value_kind:     global_buffer
    .group_segment_fixed_size: 512
    .kernarg_segment_align: 8
    .kernarg_segment_size: 8
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 1024
    .name:           roomy
    .private_segment_fixed_size: 0
    .sgpr_count:     6
    .sgpr_spill_count: 0
    .symbol:         roomy.kd
    .uses_dynamic_stack: false
    .vgpr_count:     4
    .vgpr_spill_count: 0
    .wavefront_size: 64
amdhsa.target:   amdgcn-amd-amdhsa--gfx906
amdhsa.version:
  - 1
  - 1
...

	.end_amdgpu_metadata

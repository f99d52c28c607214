	.text
	.hsa_code_object_version 2,1
	.hsa_code_object_isa 9,0,7,"AMD","AMDGPU"
	.section	.text._Z7crowdedILi80EEvPdi,#alloc,#execinstr
	.protected	_Z7crowdedILi80EEvPdi   ; -- Begin function _Z7crowdedILi80EEvPdi
	.globl	_Z7crowdedILi80EEvPdi
	.p2align	8
	.type	_Z7crowdedILi80EEvPdi,@function
	.amdgpu_hsa_kernel _Z7crowdedILi80EEvPdi
_Z7crowdedILi80EEvPdi:                  ; @_Z7crowdedILi80EEvPdi
	.amd_kernel_code_t
		workitem_private_segment_byte_size = 1132
		workgroup_group_segment_byte_size = 0
		workgroup_fbarrier_count = 0
		wavefront_sgpr_count = 14
		workitem_vgpr_count = 64
		wavefront_size = 6
	.end_amd_kernel_code_t
; %bb.0:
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
	.amdgpu_hsa_kernel roomy
roomy:                                  ; @roomy
	.amd_kernel_code_t
		workitem_private_segment_byte_size = 0
		workgroup_group_segment_byte_size = 512
		workgroup_fbarrier_count = 0
		wavefront_sgpr_count = 6
		workitem_vgpr_count = 4
		wavefront_size = 6
	.end_amd_kernel_code_t
; %bb.0:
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
	.amd_amdgpu_isa "amdgcn-amd-amdhsa--gfx907"
	.amd_amdgpu_hsa_metadata
---
Version:         [ 1, 0 ]
Kernels:
  - Name:            _Z7crowdedILi80EEvPdi
    SymbolName:      '_Z7crowdedILi80EEvPdi@kd'
    Language:        OpenCL C
    LanguageVersion: [ 2, 0 ]
    Args:
      - Size:            8
        Align:           8
        ValueKind:       GlobalBuffer
        AddrSpaceQual:   Global
      - Size:            4
        Align:           4
        ValueKind:       ByValue
    CodeProps:
      KernargSegmentSize: 12
      GroupSegmentFixedSize: 0
      PrivateSegmentFixedSize: 1132
      KernargSegmentAlign: 8
      WavefrontSize:   64
      NumSGPRs:        14
      NumVGPRs:        64
      MaxFlatWorkGroupSize: 1024
      IsXNACKEnabled:  true
      NumSpilledVGPRs: 304
  - Name:            roomy
    SymbolName:      'roomy@kd'
    Language:        OpenCL C
    LanguageVersion: [ 2, 0 ]
    Args:
      - Size:            8
        Align:           8
        ValueKind:       GlobalBuffer
        AddrSpaceQual:   Global
    CodeProps:
      KernargSegmentSize: 8
      GroupSegmentFixedSize: 512
      PrivateSegmentFixedSize: 0
      KernargSegmentAlign: 8
      WavefrontSize:   64
      NumSGPRs:        6
      NumVGPRs:        4
      MaxFlatWorkGroupSize: 1024
      IsXNACKEnabled:  true
...

	.end_amd_amdgpu_hsa_metadata

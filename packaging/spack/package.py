"""A Spack package for sw4ck. It has not yet been run under Spack.

It names no download, so put it in a package repository of your own and, in a checkout, run
    spack dev-build sw4ck@1.1.0 +rocm amdgpu_target=gfx90a
"""

from spack.package import conflicts, depends_on, license, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage


class Sw4ck(CMakePackage, CudaPackage, ROCmPackage):
    """SW4's 4th-order elastic stencil as a mini-app and a library, with a spill analyser."""

    has_code = False

    license("BSD-3-Clause")

    version("1.1.0")

    variant("mpi", default=True, description="Build the program, and not only the libraries")
    variant("shared", default=True, description="Build libsw4ck as a shared library")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@4.4:", type="build")
    depends_on("pkgconfig", type="build", when="+mpi")
    depends_on("mpi", when="+mpi")
    depends_on("libinih", when="+mpi")
    depends_on("jansson", when="+mpi")
    depends_on("elfutils", when="+mpi")
    depends_on("lz4", when="+mpi")
    depends_on("zstd", when="+mpi")
    depends_on("hip@5.2:", when="+rocm")

    conflicts("%gcc@:15", msg="sw4ck needs GCC 16")
    conflicts("+cuda", when="+rocm", msg="Choose one of CUDA and ROCm")
    conflicts("cuda_arch=none", when="+cuda", msg="Name a cuda_arch")

    def cmake_args(self) -> "list[str]":
        arguments = [
            self.define_from_variant("ENABLE_PROGRAM", "mpi"),
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            self.define_from_variant("ENABLE_CUDA", "cuda"),
            self.define_from_variant("ENABLE_HIP", "rocm"),
        ]
        if self.spec.satisfies("+cuda"):
            arguments.append(self.define_from_variant("CMAKE_CUDA_ARCHITECTURES", "cuda_arch"))
        if self.spec.satisfies("+rocm"):
            compiler = self.spec["llvm-amdgpu"].prefix.bin.join("clang++")
            arguments.append(self.define_from_variant("CMAKE_HIP_ARCHITECTURES", "amdgpu_target"))
            arguments.append(self.define("CMAKE_HIP_COMPILER", compiler))
        return arguments

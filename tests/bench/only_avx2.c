// Preloaded into a benchmark, this hides what a processor has beyond AVX2 from every runtime in that process, so that
// one machine gives figures for both kinds. Linux makes CPUID trap, and the handler answers for it.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)
#include <asm/prctl.h>
#include <cpuid.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

static long allow_cpuid(int is_allowed) { return syscall(SYS_arch_prctl, ARCH_SET_CPUID, is_allowed); }

static void answer(int number, siginfo_t* info, void* context) {
  greg_t* registers = ((ucontext_t*)context)->uc_mcontext.gregs;
  const unsigned char* code = (const unsigned char*)registers[REG_RIP];  // NOLINT(performance-no-int-to-ptr)
  if (info->si_code != SI_KERNEL || code[0] != 0x0f || code[1] != 0xa2) {
    (void)signal(number, SIG_DFL);
    return;
  }
  const unsigned leaf = (unsigned)registers[REG_RAX];
  const unsigned part = (unsigned)registers[REG_RCX];
  unsigned words[4];
  allow_cpuid(1);
  __cpuid_count(leaf, part, words[0], words[1], words[2], words[3]);
  allow_cpuid(0);
  if (leaf == 7 && part == 0) {  // each part of AVX-512, and AMX
    words[1] &= ~0xdc230000U;
    words[2] &= ~0x00005842U;
    words[3] &= ~0x03c0010cU;
  }
  if (leaf == 7 && part == 1) words[0] = words[3] = 0;  // AVX-VNNI, bf16 and AVX10
  const int order[] = {REG_RAX, REG_RBX, REG_RCX, REG_RDX};
  for (int i = 0; i < 4; ++i) registers[order[i]] = words[i];
  registers[REG_RIP] += 2;
}

__attribute__((constructor)) static void hide_extensions(void) {
  const struct sigaction action = {.sa_sigaction = answer, .sa_flags = SA_SIGINFO};
  if (sigaction(SIGSEGV, &action, NULL) == 0 && allow_cpuid(0) == 0) return;
  perror("This processor can't hide its extensions");
  _Exit(1);
}

/* Makes one process see an x86 processor with AVX2 and no AVX-512, VNNI, bfloat16 or AMX.
 *
 * ONNX Runtime has no setting that limits its kernels. Linux can make the CPUID instruction fault
 * in one process (`cpuid_fault` in /proc/cpuinfo), so this library, loaded with LD_PRELOAD, answers
 * it with those features hidden. Every library then picks its AVX2 kernels, which run at full speed.
 */
#define _GNU_SOURCE
#include <asm/prctl.h>
#include <cpuid.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

/* The bits of leaf 7, subleaf 0, that stand for AVX-512's parts and for AMX. */
static const unsigned HIDDEN_EBX = 0xdc230000, HIDDEN_ECX = 0x00005842, HIDDEN_EDX = 0x03c0010c;

static long allow_cpuid(int allowed) { return syscall(SYS_arch_prctl, ARCH_SET_CPUID, allowed); }

static void answer(int number, siginfo_t *fault, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    const unsigned char *code = (const unsigned char *)registers[REG_RIP];
    if (fault->si_code != SI_KERNEL || code[0] != 0x0f || code[1] != 0xa2) {
        signal(number, SIG_DFL); /* A real crash. */
        return;
    }
    unsigned leaf = registers[REG_RAX], subleaf = registers[REG_RCX], eax, ebx, ecx, edx;
    allow_cpuid(1);
    __cpuid_count(leaf, subleaf, eax, ebx, ecx, edx);
    allow_cpuid(0);
    if (leaf == 7 && subleaf == 0) {
        ebx &= ~HIDDEN_EBX;
        ecx &= ~HIDDEN_ECX;
        edx &= ~HIDDEN_EDX;
    } else if (leaf == 7 && subleaf == 1) {
        eax = edx = 0; /* AVX-VNNI, bfloat16 and later additions. */
    }
    registers[REG_RAX] = eax;
    registers[REG_RBX] = ebx;
    registers[REG_RCX] = ecx;
    registers[REG_RDX] = edx;
    registers[REG_RIP] += 2;
}

__attribute__((constructor)) static void start(void) {
    struct sigaction action = {.sa_sigaction = answer, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
    if (allow_cpuid(0)) {
        perror("this machine cannot make CPUID fault");
        exit(1);
    }
}

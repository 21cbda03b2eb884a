import { readFileSync } from "node:fs";

// Linux reports CPU time in these ticks, whatever the kernel's own rate.
const TICK_US = 10_000;

function sum(pids: readonly number[], read: (pid: number) => number): number {
  return pids.reduce((total, pid) => total + read(pid), 0);
}

/** User and system time of all their threads. */
export function cpuUs(pids: readonly number[]): number {
  return sum(pids, (pid) => {
    const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
    const [user, system] = stat
      .slice(stat.lastIndexOf(")") + 2)
      .split(" ")
      .slice(11);
    return (Number(user) + Number(system)) * TICK_US;
  });
}

/** The most resident memory that each has had, in millions of bytes. */
export function peakMb(pids: readonly number[]): number {
  return sum(pids, (pid) => {
    const kibibytes = /^VmHWM:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "latin1"))?.[1];
    return (Number(kibibytes) * 1024) / 1e6;
  });
}

export function childrenOf(pid: number): number[] {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "latin1");
  return children.split(" ").filter(Boolean).map(Number);
}

//! The descendants of this process. On Linux it adopts every orphan, so all of them stay below it,
//! whatever session they move to. Elsewhere only the worker's process group can be reached.

use std::mem::MaybeUninit;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};
use std::{fs, io};

use nix::errno::Errno;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::Usage;

/// Makes this process the parent of every descendant that loses its own.
pub fn adopt_orphans() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    nix::sys::prctl::set_child_subreaper(true)?;
    Ok(())
}

/// Pins a child, and has the kernel kill it when this thread dies: the last resort if every process of
/// wangbench is killed at once.
pub fn confine(command: &mut Command, cpus: Option<&[usize]>) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        let set = cpus.map(super::cpu_set).transpose()?;
        let in_child = move || {
            nix::sys::prctl::set_pdeathsig(Signal::SIGKILL)?;
            Ok(set.iter().try_for_each(|set| nix::sched::sched_setaffinity(Pid::from_raw(0), set))?)
        };
        // SAFETY: the closure makes two system calls, and allocates nothing.
        unsafe { std::os::unix::process::CommandExt::pre_exec(command, in_child) };
    }
    #[cfg(not(target_os = "linux"))]
    let _ = (command, cpus);
    Ok(())
}

/// The number in a line such as `VmHWM:  2048 kB` of a file under `/proc`.
pub fn kib_field(path: &str, key: &str) -> Option<u64> {
    let text = fs::read(path).ok()?;
    let text = String::from_utf8_lossy(&text);
    text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
}

/// `None` if the process is gone, or the system does not list children.
fn children(parent: Pid) -> Option<Vec<Pid>> {
    let threads = fs::read_dir(format!("/proc/{parent}/task")).ok()?.flatten();
    let lists: Vec<String> =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
    let pids = lists.iter().flat_map(|list| list.split_whitespace()).filter_map(|pid| pid.parse().ok());
    (!lists.is_empty()).then(|| pids.map(Pid::from_raw).collect())
}

/// Whether all descendants together have more than `limit_kib` resident.
pub fn exceeds(worker: Pid, limit_kib: u64) -> bool {
    let mut all = children(Pid::this()).unwrap_or_else(|| vec![worker]);
    let mut visited = 0;
    while let Some(&pid) = all.get(visited) {
        all.extend(children(pid).unwrap_or_default());
        visited += 1;
    }
    let resident = |pid: &Pid| kib_field(&format!("/proc/{pid}/status"), "VmRSS:");
    // Forked processes share pages, which RSS counts for each. PSS counts them once, but is slow to read.
    let share = |pid: &Pid| kib_field(&format!("/proc/{pid}/smaps_rollup"), "Pss:").or_else(|| resident(pid));
    all.iter().filter_map(resident).sum::<u64>() > limit_kib
        && (all.len() == 1 || all.iter().filter_map(share).sum::<u64>() > limit_kib)
}

/// Reaps one child and adds up what it used. `Ok(None)`: none has ended yet. `Err`: there is no child.
fn reap(flags: libc::c_int, usage: &mut Usage) -> Result<Option<(Pid, ExitStatus)>, Errno> {
    let (mut status, mut used) = (0, MaybeUninit::<libc::rusage>::zeroed());
    // SAFETY: both pointers are to live values, and all zeroes is a valid `rusage`.
    let (pid, used) = unsafe { (libc::wait4(-1, &mut status, flags, used.as_mut_ptr()), used.assume_init()) };
    match Errno::result(pid) {
        Ok(0) | Err(Errno::EINTR) => return Ok(None),
        result => result?,
    };
    let nanoseconds = |time: libc::timeval| time.tv_sec as u64 * 1_000_000_000 + time.tv_usec as u64 * 1000;
    usage.cpu_ns += nanoseconds(used.ru_utime) + nanoseconds(used.ru_stime);
    let units_per_kib = if cfg!(target_os = "macos") { 1024 } else { 1 };
    usage.peak_rss_kib = usage.peak_rss_kib.max(used.ru_maxrss as u64 / units_per_kib);
    Ok(Some((Pid::from_raw(pid), ExitStatus::from_raw(status))))
}

/// Reaps the children that have ended, and gives the worker's status if it is among them.
pub fn reap_ended(worker: Pid, usage: &mut Usage) -> Option<ExitStatus> {
    std::iter::from_fn(|| reap(libc::WNOHANG, usage).ok().flatten())
        .find_map(|(pid, status)| (pid == worker).then_some(status))
}

/// Kills and reaps every descendant. Each death hands us its children, until there are none.
pub fn kill_all(usage: &mut Usage) {
    while let Ok(reaped) = reap(libc::WNOHANG, usage) {
        if reaped.is_some() {
            continue;
        }
        // Only our own children are signalled: until we reap one, no other process can take its number.
        let listed = children(Pid::this());
        listed.iter().flatten().for_each(|&child| _ = kill(child, Signal::SIGKILL));
        if !listed.as_ref().is_some_and(Vec::is_empty) {
            let _ = reap(0, usage);
        }
        if listed.is_none() {
            return;
        }
    }
}

//! Facts about this machine. Each is `None` where the system does not tell.

use std::fs;
use std::path::Path;

use super::process::number_field;

/// Three quarters of the memory of this machine or, if that is less, of its container or batch job, rounded down.
pub fn default_memory_limit_mib() -> Option<u64> {
    let bytes = crate::limits::system::installed_bytes()?;
    Some(round_limit((bytes / 4 * 3) >> 20))
}

/// Keeps four binary digits. Like machines differ by a few MiB in what their kernels reserve, which puts
/// them all a little below one such number, and so gives them the next.
fn round_limit(mib: u64) -> u64 {
    let dropped_digits = mib.checked_ilog2().unwrap_or(0).saturating_sub(3);
    mib >> dropped_digits << dropped_digits
}

/// How many processes the kernel has killed for want of memory.
pub fn kills_for_memory() -> Option<u64> {
    number_field("/proc/vmstat", "oom_kill ")
}

/// The CPUs that this thread may use.
pub fn affinity() -> Option<Vec<usize>> {
    cfg_select! {
        target_os = "linux" => {{
            let set = nix::sched::sched_getaffinity(nix::unistd::Pid::from_raw(0)).ok()?;
            Some((0..nix::sched::CpuSet::count()).filter(|&cpu| set.is_set(cpu) == Ok(true)).collect())
        }}
        _ => None,
    }
}

/// Which of `cpus` the kernel would grant. That can be more than the inherited affinity, as with
/// `isolcpus`, so a thread of its own tries.
pub fn granted(cpus: &[usize]) -> Vec<usize> {
    let attempt = || {
        cfg_select! {
            target_os = "linux" => {{
                let this_thread = nix::unistd::Pid::from_raw(0);
                nix::sched::sched_setaffinity(this_thread, &super::process::cpu_set(cpus).ok()?).ok()?;
                affinity()
            }}
            _ => None,
        }
    };
    std::thread::scope(|scope| scope.spawn(attempt).join()).ok().flatten().unwrap_or_default()
}

pub fn cpu_name() -> Option<String> {
    let info = fs::read_to_string("/proc/cpuinfo").ok()?;
    Some(info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'))?.1.trim().into())
}

/// The frequency governors of `cpus`, joined by commas if they differ.
pub fn cpu_governor(cpus: &[usize]) -> Option<String> {
    let of = |cpu: &usize| first_line(format!("/sys/devices/system/cpu/cpu{cpu}/cpufreq/scaling_governor"));
    let governors: std::collections::BTreeSet<String> = cpus.iter().filter_map(of).collect();
    governors.into_iter().reduce(|all, next| format!("{all},{next}"))
}

/// When a child of this process gets transparent huge pages. A parent can switch them off for its descendants.
pub fn huge_pages() -> Option<String> {
    match number_field("/proc/self/status", "THP_enabled:") {
        Some(0) => Some("never".into()),
        _ => huge_page_setting("enabled"),
    }
}

pub fn huge_pages_defrag() -> Option<String> {
    huge_page_setting("defrag")
}

/// The choice in a line such as `always [madvise] never`.
fn huge_page_setting(name: &str) -> Option<String> {
    let choices = first_line(format!("/sys/kernel/mm/transparent_hugepage/{name}"))?;
    Some(choices.split_once('[')?.1.split_once(']')?.0.into())
}

pub fn load_average() -> Option<[f64; 3]> {
    let line = first_line("/proc/loadavg")?;
    let mut loads = line.split(' ').map(|load| load.parse().ok());
    Some([loads.next()??, loads.next()??, loads.next()??])
}

fn first_line(path: impl AsRef<Path>) -> Option<String> {
    Some(fs::read_to_string(path).ok()?.lines().next()?.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn like_machines_get_one_memory_limit() {
        for gib in [2, 4, 8, 12, 16, 24, 32, 64, 96, 128, 192, 256, 384, 512, 768, 1024] {
            // Firmware and the kernel keep from a half to six parts in a hundred.
            let totals = (940..=995).map(|thousandths: u64| gib * 1024 * thousandths / 1000);
            let limits = crate::records::distinct(totals.clone().map(|total| round_limit(total * 3 / 4)));
            assert_eq!(limits.len(), 1, "{gib} GiB: {limits:?}");
            assert!(totals.into_iter().all(|total| (total * 2 / 3..=total * 3 / 4).contains(&limits[0])));
        }
        assert_eq!([0, 7, 3072].map(round_limit), [0, 7, 3072]);
    }
}

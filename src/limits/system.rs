//! The one reader of the system's limits on memory. Only Linux tells; elsewhere there is no known limit.

use std::fs::read_to_string;
use std::path::Path;

/// How much more this process can get: the least that the machine, the control groups and `ulimit` leave.
pub(crate) fn available_bytes() -> u64 {
    let [status, limits, machine] = ["/proc/self/status", "/proc/self/limits", "/proc/meminfo"].map(text_of);
    let left_under = |limit: &str, used: &str| {
        Some(number_after(&limits, limit)?.saturating_sub(number_after(&status, used)? << 10))
    };
    let bounds = [
        number_after(&machine, "MemAvailable:").map(|kib| kib << 10),
        left_under("Max address space", "VmSize:"),
        left_under("Max data size", "VmData:"),
    ];
    let left_in_groups = own_groups().into_iter().map(|group| group.limit.saturating_sub(group.used));
    bounds.into_iter().flatten().chain(left_in_groups).min().unwrap_or(u64::MAX)
}

/// The memory of this machine or, if that is less, of its container or batch job, whoever uses it now.
#[cfg(feature = "cli")]
pub(crate) fn installed_bytes() -> Option<u64> {
    let machine = number_after(&text_of("/proc/meminfo"), "MemTotal:")? << 10;
    Some(own_groups().into_iter().map(|group| group.limit).fold(machine, u64::min))
}

/// A control group with a limit on memory.
#[derive(Debug, PartialEq, Eq)]
struct Group {
    limit: u64,
    /// By all its processes, without the cached files that the kernel would drop first.
    used: u64,
}

/// Where one version of control groups keeps its figures.
struct Version {
    folder: &'static str,
    limits: &'static [&'static str],
    usage: &'static str,
    cached_files: [&'static str; 2],
}

const VERSION_1: Version = Version {
    folder: "memory",
    limits: &["memory.limit_in_bytes"],
    usage: "memory.usage_in_bytes",
    cached_files: ["total_inactive_file ", "total_active_file "],
};

/// Beyond `memory.high` the kernel kills nothing, but slows the group to a crawl.
const VERSION_2: Version = Version {
    folder: "",
    limits: &["memory.max", "memory.high"],
    usage: "memory.current",
    cached_files: ["inactive_file ", "active_file "],
};

fn own_groups() -> Vec<Group> {
    limited_groups(&text_of("/proc/self/cgroup"), Path::new("/sys/fs/cgroup"))
}

/// The groups with a limit among those in `memberships` and their ancestors.
fn limited_groups(memberships: &str, root: &Path) -> Vec<Group> {
    let groups_of = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(":/")?;
        let version = match controllers {
            "" => VERSION_2,
            // Controllers that are mounted together share a line, and each has a link to their folder.
            _ if controllers.split(',').any(|name| name == "memory") => VERSION_1,
            _ => return None,
        };
        let folders = Path::new(path).ancestors().map(|path| root.join(version.folder).join(path));
        Some(folders.filter_map(|folder| read_group(&folder, &version)).collect::<Vec<Group>>())
    };
    memberships.lines().filter_map(groups_of).flatten().collect()
}

fn read_group(folder: &Path, version: &Version) -> Option<Group> {
    /// Version 1 writes "no limit" as a number near 2⁶³.
    const UNLIMITED: u64 = 1 << 60;
    let number_in = |file: &str| number_after(&text_of(folder.join(file)), "");
    let limit = version.limits.iter().filter_map(|file| number_in(file)).min().filter(|&n| n < UNLIMITED)?;
    let statistics = text_of(folder.join("memory.stat"));
    let cached: u64 = version.cached_files.iter().filter_map(|label| number_after(&statistics, label)).sum();
    Some(Group { limit, used: number_in(version.usage).unwrap_or(0).saturating_sub(cached) })
}

fn text_of(path: impl AsRef<Path>) -> String {
    read_to_string(path).unwrap_or_default()
}

fn number_after(text: &str, label: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

#[cfg(all(test, feature = "output"))]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn finds_the_limits_and_the_use_of_ancestors_in_both_versions() {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("job/step/memory.max", "max\n"),
            ("job/memory.max", "1000\n"),
            ("job/memory.high", "900\n"),
            ("job/memory.current", "800\n"),
            ("job/memory.stat", "anon 650\nactive_file 50\ninactive_file 100\n"),
            ("other/memory.max", "1\n"),
            ("memory/memory.limit_in_bytes", "2000\n"),
            ("memory/memory.usage_in_bytes", "1500\n"),
            ("memory/docker/memory.limit_in_bytes", "9223372036854771712\n"),
        ] {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let groups = |memberships| limited_groups(memberships, root.path());
        assert_eq!(groups("0::/job/step\n"), [Group { limit: 900, used: 650 }]);
        assert_eq!(
            groups("5:cpu:/other\n4:cpuset,memory:/docker/abc\n"),
            [Group { limit: 2000, used: 1500 }]
        );
    }
}

//! A module of `build.rs`: the hash by which the executables of one build recognise each other.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Hashes the files at or below `sources`, the cargo features and the compiler's settings.
pub fn of(sources: &[&str]) -> io::Result<String> {
    let mut hasher = DefaultHasher::new();
    for source in sources {
        add(Path::new(source), &mut hasher)?;
    }
    for setting in ["CARGO_CFG_FEATURE", "CARGO_ENCODED_RUSTFLAGS", "OPT_LEVEL"] {
        env::var_os(setting).hash(&mut hasher);
    }
    Ok(format!("{:016x}", hasher.finish()))
}

fn add(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        (path, fs::read(path)?).hash(hasher);
    } else if path.is_dir() {
        let mut entries: Vec<PathBuf> =
            fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
        entries.sort();
        entries.iter().try_for_each(|entry| add(entry, hasher))?;
    }
    Ok(())
}

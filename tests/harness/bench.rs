//! A folder to run `wangbench compare` in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const WANGBENCH: &str = env!("CARGO_BIN_EXE_wangbench");
/// One sample of the narrower scope, with a timeout that no machine should reach.
pub const ONCE: &str = "--samples 1 --scope wang-solve-verified --timeout-seconds 600";
pub const SAY_UNSAT: &str = r#"echo '{"status": "UNSAT", "elapsed_ns": 1000}'"#;
/// Two cells side by side, whose only tiling is `[[0, 1]]`.
pub const DOMINO: &str = r#"{"tiles": [[0, 1, 0, 0], [0, 2, 0, 1]], "width": 2, "height": 1}"#;

pub struct Bench(TempDir);

/// A finished run.
pub struct Ran {
    pub code: Option<i32>,
    pub records: Vec<Value>,
    pub errors: String,
}

impl Bench {
    pub fn new() -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        fs::create_dir(bench.path("tmp")).unwrap();
        bench.write("domino.json", DOMINO);
        bench
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// The flags that add and select a shell script as a worker. It finds its `--tiling` in `$tiling`.
    pub fn worker(&self, name: &str, script: &str) -> String {
        self.write(&format!("{name}.sh"), format!("for tiling; do :; done\n{script}\n"));
        format!("--worker '{name}=sh {name}.sh' --engine {name}")
    }

    /// The same for a DIMACS solver.
    pub fn solver(&self, name: &str, script: &str) -> String {
        self.worker(name, script).replace("--worker", "--sat-solver")
    }

    pub fn command(&self, flags: &str) -> Command {
        let mut command = Command::new(WANGBENCH);
        command.arg("compare").args(shlex::split(flags).unwrap());
        command.current_dir(self.0.path()).env("TMPDIR", self.path("tmp"));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn spawn(&self, flags: &str) -> Child {
        self.command(flags).spawn().unwrap()
    }

    pub fn run(&self, flags: &str) -> Ran {
        Ran::from(self.command(flags).output().unwrap())
    }

    /// Checks that the flags are refused before any record, with a message that holds `cause`.
    #[track_caller]
    pub fn assert_refuses(&self, flags: &str, cause: &str) {
        let ran = self.run(flags);
        assert_eq!((ran.code, ran.records.len()), (Some(2), 0), "{flags}: {}", ran.errors);
        assert!(ran.errors.contains(cause), "{flags}: {}", ran.errors);
    }

    pub fn has_scratch_files(&self) -> bool {
        fs::read_dir(self.path("tmp")).unwrap().next().is_some()
    }

    /// The process numbers that fake workers have appended to `pids`.
    pub fn pids(&self) -> Vec<String> {
        self.read("pids").split_whitespace().map(str::to_owned).collect()
    }

    pub fn survivors(&self) -> Vec<String> {
        self.pids().into_iter().filter(|pid| Path::new("/proc").join(pid).exists()).collect()
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let records = parse(&String::from_utf8(output.stdout).unwrap());
        Self {
            code: output.status.code(),
            records,
            errors: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

impl Ran {
    pub fn all(&self, kind: &str) -> Vec<&Value> {
        self.records.iter().filter(|record| record["record"] == kind).collect()
    }

    /// One field of every sample, as text.
    pub fn column(&self, field: &str) -> Vec<String> {
        let text = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
        self.all("sample").iter().map(|sample| text(&sample[field])).collect()
    }
}

pub fn parse(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Waits for something that is bound to happen. The limit only keeps a broken build from hanging.
#[track_caller]
pub fn eventually(mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < Duration::from_secs(300), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

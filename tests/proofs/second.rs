//! The second checker, `examples/check_proof.py`, in a process that serves one test.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use wangbench::wang::Problem;

use crate::support::fault;

/// For each line with a problem and a proof, this prints the line of the step that fails, or 0.
const SERVER: &str = "
import json, sys
from check_proof import Invalid, Steps, check
for request in sys.stdin:
    problem, proof = json.loads(request)
    steps = Steps(proof)
    try:
        check(json.loads(problem), steps)
        print(0, flush=True)
    except Invalid:
        print(steps.line, flush=True)
";

struct Server(Child);

impl Server {
    fn start() -> Self {
        let mut python = Command::new("python3");
        python.args(["-B", "-c", SERVER]).current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples"));
        Self(python.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("python3 is installed"))
    }

    fn failing_line(&mut self, problem: &Problem, proof: &[u8]) -> Option<u64> {
        let (mut file, mut reply) = (Vec::new(), String::new());
        problem.write_json(&mut file).unwrap();
        let request = serde_json::to_string(&[&file, proof].map(String::from_utf8_lossy)).unwrap() + "\n";
        self.0.stdin.as_mut().unwrap().write_all(request.as_bytes()).unwrap();
        BufReader::new(self.0.stdout.as_mut().unwrap()).read_line(&mut reply).unwrap();
        Some(reply.trim().parse().expect("the second checker can read both files")).filter(|&line| line > 0)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.0.wait().unwrap();
    }
}

thread_local! {
    static SECOND: RefCell<Server> = RefCell::new(Server::start());
}

/// The line of the first step that fails, on which both checkers must agree.
#[track_caller]
pub fn failing_line(problem: &Problem, proof: impl AsRef<[u8]>) -> Option<u64> {
    let proof = proof.as_ref();
    let (ours, second) = (
        fault(problem, proof).map(|(line, _)| line),
        SECOND.with_borrow_mut(|second| second.failing_line(problem, proof)),
    );
    assert_eq!(ours, second, "{problem:?}\n{}", String::from_utf8_lossy(proof));
    ours
}

/// Whether both checkers accept the proof. They must agree.
#[track_caller]
pub fn both_accept(problem: &Problem, proof: &wangbench::solver::Proof) -> bool {
    failing_line(problem, proof.as_bytes()).is_none()
}

//! An engine's answer, and the checks that it must pass.

use crate::check::proof::{Limits, Refusal, TooLarge, check_with};
use crate::formula::Formula;
use crate::solver::{Options, OutOfMemory, Proof, Reason, Solution, Statistics};
use crate::wang::{self, Answer, Fault, Problem};

/// An answer whose witness is an assignment.
pub(crate) type FormulaAnswer = Answer<Vec<bool>>;

/// A region engine's answer. Only the native engines fill in the rest.
#[derive(Debug)]
pub(crate) struct Decision {
    pub answer: Answer,
    pub reason: Option<Reason>,
    /// Not checked yet.
    pub proof: Option<Proof>,
    pub decisions: Option<u64>,
    pub backtracks: Option<u64>,
    pub statistics: Option<Statistics>,
}

/// Why an engine has no answer that can be trusted.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// Its tiling is invalid.
    #[error("invalid tiling: {0}")]
    WrongTiling(#[from] Fault),
    /// Its assignment is invalid.
    #[error("the assignment does not satisfy the formula")]
    WrongAssignment,
    /// Its proof is invalid.
    #[error("the checker refuses its proof: {0}")]
    WrongProof(Refusal),
    /// It does not fit the memory, as this says.
    #[error("{0}")]
    OutOfMemory(String),
    /// It refused the input, or broke down.
    #[error("{0}")]
    Broken(String),
}

impl Failure {
    pub(crate) fn broken(cause: impl ToString) -> Self {
        Self::Broken(cause.to_string())
    }
}

impl From<OutOfMemory> for Failure {
    fn from(cause: OutOfMemory) -> Self {
        Self::OutOfMemory(cause.to_string())
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::TooLarge(cause) => Self::OutOfMemory(cause.to_string()),
            refusal => Self::WrongProof(refusal),
        }
    }
}

impl From<Answer> for Decision {
    fn from(answer: Answer) -> Self {
        Self { answer, reason: None, proof: None, decisions: None, backtracks: None, statistics: None }
    }
}

/// A want of memory is a failure and not an answer: more time would not help.
impl TryFrom<Solution> for Decision {
    type Error = Failure;

    fn try_from(solution: Solution) -> Result<Self, Failure> {
        let Solution { answer, reason, proof, decisions, backtracks, statistics, .. } = solution;
        if let Some(Reason::Memory(cause)) = reason {
            return Err(cause.into());
        }
        let (decisions, backtracks) = (Some(decisions), Some(backtracks));
        Ok(Self { answer, reason, proof, decisions, backtracks, statistics: Some(statistics) })
    }
}

/// The decision, once its tiling has passed the verifier.
pub(crate) fn verified(problem: &Problem, decision: Decision) -> Result<Decision, Failure> {
    if let Answer::Sat(tiling) = &decision.answer {
        wang::verify(&problem.tiles, &problem.region, tiling)?;
    }
    Ok(decision)
}

/// The answer, once its assignment has passed the checker.
pub(crate) fn checked(formula: &Formula, answer: FormulaAnswer) -> Result<FormulaAnswer, Failure> {
    match &answer {
        Answer::Sat(assignment) if !formula.is_satisfied_by(assignment) => Err(Failure::WrongAssignment),
        _ => Ok(answer),
    }
}

/// Has the checker read a proof. It returns the reason if the options stop it first.
pub(crate) fn check_proof(
    problem: &Problem,
    proof: &Proof,
    options: &Options,
) -> Result<Option<Reason>, Failure> {
    let should_stop = || options.should_stop();
    let limits = Limits::new(options.memory()).until(&should_stop);
    match check_with(&problem.tiles, &problem.region, proof.as_bytes(), &limits) {
        Ok(()) => Ok(None),
        Err(Refusal::TooLarge(TooLarge::Stopped(reason))) => Ok(Some(reason)),
        Err(refusal) => Err(refusal.into()),
    }
}

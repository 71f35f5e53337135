//! Passing what a search learns on to a proof, an observer and other searches.

use crate::solver::cdcl::{LearnedClause, Tracer, Var};
use crate::solver::model::context::Context;
use crate::solver::{EdgeLiteral, Observer, Proof};
use crate::wang::{Color, Side};

/// An edge that a variable stands for, and the colour of each of its values.
pub struct Edge<'a> {
    pub x: u32,
    pub y: u32,
    pub side: Side,
    pub colors: &'a [Color],
}

#[derive(Debug)]
pub struct ProofTracer<'a> {
    pub proof: Option<Proof>,
    observer: Option<&'a dyn Observer>,
    /// The clauses for other searches, which are those with less glue than `shares_below`.
    pub outbox: Vec<LearnedClause>,
    pub shares_below: u16,
}

impl<'a> ProofTracer<'a> {
    pub fn new(context: Context<'a>) -> Self {
        let observer = context.options.observer.as_deref().filter(|observer| observer.wants_clauses());
        Self { proof: context.new_proof(), observer, outbox: Vec::new(), shares_below: 0 }
    }

    /// For a search whose clauses are not learned ones about the edges of cells.
    pub fn unobserved(context: Context<'a>) -> Self {
        Self { observer: None, ..Self::new(context) }
    }

    /// A tracer for a search whose variables stand for the edges that `locate` gives.
    pub fn tracer<'e>(&mut self, locate: impl Fn(Var) -> Edge<'e>) -> impl Tracer {
        Translation { tracer: self, locate }
    }

    /// The memory that the proof may take before the next look.
    pub fn bytes(&self) -> u64 {
        self.proof.as_ref().map_or(0, |proof| 3 * proof.as_bytes().len() as u64)
    }

    /// The proof, once the search has met a conflict without a decision.
    pub fn conclude(&mut self) -> Option<Proof> {
        self.proof.take().map(Proof::end)
    }
}

struct Translation<'s, 'a, Locate> {
    tracer: &'s mut ProofTracer<'a>,
    locate: Locate,
}

impl<'e, Locate: Fn(Var) -> Edge<'e>> Tracer for Translation<'_, '_, Locate> {
    fn wants(&self, glue: u16) -> bool {
        self.tracer.proof.is_some() || self.tracer.observer.is_some() || glue < self.tracer.shares_below
    }

    fn note(&mut self, learned: &LearnedClause) -> u64 {
        if learned.glue < self.tracer.shares_below {
            self.tracer.outbox.push(learned.clone());
        }
        let literals = || {
            learned.literals().map(|(var, negated, values)| {
                let Edge { x, y, side, colors } = (self.locate)(var);
                (x, y, side, negated, values.iter().map(|&value| colors[value as usize]))
            })
        };
        if let Some(observer) = self.tracer.observer {
            let clause = literals().map(|(x, y, side, negated, colors)| EdgeLiteral {
                x,
                y,
                side,
                negated,
                colors: colors.collect(),
            });
            observer.learned(&clause.collect::<Vec<_>>());
        }
        let Some(proof) = &mut self.tracer.proof else { return 0 };
        for (x, y, side, negated, colors) in literals() {
            if negated { proof.none_of(x, y, side, colors) } else { proof.one_of(x, y, side, colors) }
        }
        proof.end_clause()
    }

    fn forget(&mut self, number: u64) {
        if let Some(proof) = &mut self.tracer.proof {
            proof.delete(number);
        }
    }
}

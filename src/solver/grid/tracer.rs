//! Passing what a search learns on to a proof, an observer and other searches, in terms of edges and colours.

use super::shape::Shape;
use crate::collections::ClaimedVec;
use crate::limits::OutOfMemory;
use crate::solver::cdcl::{LearnedClause, Tracer, Var};
use crate::solver::model::{EdgeLiteral, ProofWriter, Task, axis_of};
use crate::solver::proof::Proof;
use crate::wang::{Color, Side};

/// An edge that a variable stands for, and the colour of each of its values.
pub(crate) struct Edge<'a> {
    pub x: u32,
    pub y: u32,
    pub side: Side,
    pub colors: &'a [Color],
}

impl<'a> Edge<'a> {
    /// The edge of a variable of a grid whose corner lies at `origin`, given the colours of each axis.
    pub fn in_grid(shape: Shape, origin: (u32, u32), colors: [&'a [Color]; 2], var: Var) -> Self {
        debug_assert!(shape.is_whole(), "what holds under a period need not hold for the region");
        let (x, y, side) = shape.place_of_variable(var);
        Self { x: origin.0 + x, y: origin.1 + y, side, colors: colors[axis_of(side)] }
    }
}

#[derive(Debug)]
pub(crate) struct ProofTracer<'a> {
    task: Task<'a>,
    pub proof: Option<ProofWriter>,
    /// The short clauses with less glue than `exports_below`, which are for other searches.
    pub outbox: ClaimedVec<LearnedClause>,
    pub exports_below: u16,
}

impl<'a> ProofTracer<'a> {
    pub fn new(task: Task<'a>) -> Self {
        Self { task, proof: task.new_proof(), outbox: ClaimedVec::new(task.memory), exports_below: 0 }
    }

    /// For a search whose variables are not edges of cells, so that an observer could not read its clauses.
    pub fn unobserved(task: Task<'a>) -> Self {
        Self::new(Task { on_clause: None, ..task })
    }

    /// The tracer for a search whose variables stand for the edges that `locate` gives.
    pub fn locating<'e>(&mut self, locate: impl Fn(Var) -> Edge<'e>) -> impl Tracer {
        Located { tracer: self, locate }
    }

    /// The tracer for a grid of cells whose corner lies at `origin`.
    pub fn on_cells(&mut self, shape: Shape, origin: (u32, u32)) -> Result<impl Tracer, OutOfMemory> {
        let colors = self.task.tables.palette()?.colors();
        Ok(self.locating(move |var| Edge::in_grid(shape, origin, colors, var)))
    }

    /// The proof, if one is wanted, once the search has met a conflict at the root.
    pub fn conclude(&mut self) -> Option<Proof> {
        self.proof.take().map(ProofWriter::end)
    }
}

struct Located<'t, 'a, Locate> {
    tracer: &'t mut ProofTracer<'a>,
    locate: Locate,
}

impl<'e, Locate: Fn(Var) -> Edge<'e>> Tracer for Located<'_, '_, Locate> {
    fn wants(&self, glue: u16) -> bool {
        self.tracer.proof.is_some()
            || self.tracer.task.on_clause.is_some()
            || glue < self.tracer.exports_below
    }

    fn add(&mut self, clause: &LearnedClause) -> Result<u64, OutOfMemory> {
        if clause.glue < self.tracer.exports_below && clause.is_short() {
            self.tracer.outbox.push(clause.clone())?;
        }
        let literals = || {
            clause.literals().map(|(var, negated, values)| {
                let Edge { x, y, side, colors } = (self.locate)(var);
                (x, y, side, negated, values.iter().map(|&value| colors[value as usize]))
            })
        };
        if let Some(on_clause) = self.tracer.task.on_clause {
            let literals = literals().map(|(x, y, side, negated, colors)| EdgeLiteral {
                x,
                y,
                side,
                negated,
                colors: colors.collect(),
            });
            on_clause(&literals.collect::<Vec<_>>());
        }
        let Some(writer) = &mut self.tracer.proof else { return Ok(0) };
        for (x, y, side, negated, colors) in literals() {
            let proof = writer.with_room(colors.len())?;
            if negated { proof.none_of(x, y, side, colors) } else { proof.one_of(x, y, side, colors) }
        }
        Ok(writer.with_room(0)?.end_clause())
    }

    fn delete(&mut self, number: u64) -> Result<(), OutOfMemory> {
        if let Some(writer) = &mut self.tracer.proof {
            writer.with_room(0)?.delete(number);
        }
        Ok(())
    }
}

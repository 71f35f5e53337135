//! Finite automata that watch a stream of letters for the words of a trie, as in Aho and Corasick (1975). A letter
//! here is a set of labels, any of which may continue a word, which is how patterns get their wildcards.

use std::ops::Range;

use super::RulesError;
use crate::collections::{ClaimedMap, ClaimedVec, Interner};
use crate::limits::{Memory, OutOfMemory};
use crate::wang::MAX_TILES;

/// An automaton that is past the limit on tiles may still shrink below it when it is minimized. It is given
/// this many look-ups in the trie, about a tenth of a second, before the rules are refused.
const MOST_WORK_PAST_LIMIT: usize = 1 << 23;

const ROOT: u32 = 0;

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    has_children: bool,
    /// Whether a word ends here that the automaton reports in its output.
    pub is_reported: bool,
    /// Whether a word ends here that must not occur.
    pub is_forbidden: bool,
}

/// Words of labels, stored by their prefixes.
pub(super) struct Trie {
    children: ClaimedMap<(u32, u32), u32>,
    pub nodes: ClaimedVec<Node>,
}

impl Trie {
    pub fn new(memory: &Memory) -> Result<Self, OutOfMemory> {
        Ok(Self { children: ClaimedMap::new(memory), nodes: ClaimedVec::filled(Node::default(), 1, memory)? })
    }

    /// Adds a word, and returns the node at its end.
    pub fn insert(&mut self, word: impl IntoIterator<Item = u32>) -> Result<u32, OutOfMemory> {
        word.into_iter().try_fold(ROOT, |parent, label| {
            self.nodes[parent as usize].has_children = true;
            let unused = self.nodes.len() as u32;
            let child = *self.children.entry((parent, label))?.or_insert(unused);
            if child == unused {
                self.nodes.push(Node::default())?;
            }
            Ok(child)
        })
    }
}

/// A transition that completes no forbidden word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Step {
    pub next: u32,
    pub output: u32,
}

/// A deterministic automaton with outputs (a Mealy machine). State 0 is the start, and the states are numbered
/// as a breadth-first search finds them, with the letters in order.
pub(super) struct Automaton {
    states: u32,
    letters: u32,
    /// By state and then by letter.
    steps: ClaimedVec<Option<Step>>,
}

impl Automaton {
    /// The subset construction: a state is the set of the trie's prefixes with which the input so far ends.
    /// Also returns what the outputs stand for, which are the sets of reported words that end at a letter.
    pub fn watching(trie: &Trie, letters: &Interner<u32>) -> Result<(Self, Interner<u32>), RulesError> {
        let memory = trie.nodes.memory();
        let (mut states, mut outputs) = (Interner::new(memory), Interner::new(memory));
        let [mut reached, mut kept] = [(); 2].map(|()| ClaimedVec::new(memory));
        let mut steps = ClaimedVec::new(memory);
        let (mut state, mut allowed_steps, mut work) = (states.intern(&[])?, 0, 0);
        while (state as usize) < states.len() {
            for letter in 0..letters.len() as u32 {
                let (prefixes, labels) = (states.get(state), letters.get(letter));
                work += (prefixes.len() + 1) * (labels.len() + 1);
                reached.clear();
                for &prefix in prefixes.iter().chain(&[ROOT]) {
                    reached.extend(
                        labels.iter().filter_map(|&label| trie.children.get(&(prefix, label)).copied()),
                    )?;
                }
                if reached.iter().any(|&node| trie.nodes[node as usize].is_forbidden) {
                    steps.push(None)?;
                    continue;
                }
                reached.sort_unstable();
                let mut number_in = |sets: &mut Interner<u32>, keep: fn(Node) -> bool| {
                    kept.clear();
                    kept.extend(reached.iter().copied().filter(|&node| keep(trie.nodes[node as usize])))?;
                    sets.intern(&kept)
                };
                let next = number_in(&mut states, |node| node.has_children)?;
                steps.push(Some(Step { next, output: number_in(&mut outputs, |node| node.is_reported)? }))?;
                allowed_steps += 1;
                // Each step is a tile, with the start state of the other automaton or with many of its states.
                if allowed_steps > MAX_TILES && work > MOST_WORK_PAST_LIMIT {
                    return Err(RulesError::TooIntricate(allowed_steps as u64));
                }
            }
            state += 1;
        }
        Ok((Self { states: state, letters: letters.len() as u32, steps }, outputs))
    }

    pub fn states(&self) -> Range<u32> {
        0..self.states
    }

    pub fn letters(&self) -> Range<u32> {
        0..self.letters
    }

    pub fn step(&self, state: u32, letter: u32) -> Option<Step> {
        self.steps_from(state)[letter as usize]
    }

    fn steps_from(&self, state: u32) -> &[Option<Step>] {
        &self.steps[state as usize * self.letters as usize..][..self.letters as usize]
    }

    /// Every step that is allowed.
    pub fn allowed_steps(&mut self) -> impl Iterator<Item = &mut Step> {
        self.steps.iter_mut().flatten()
    }

    /// Merges the states that no input tells apart, by Moore's refinement (1956). A state depends only on the last
    /// few letters, so there are no more rounds than the longest word has letters.
    pub fn minimized(&self) -> Result<Self, OutOfMemory> {
        let memory = self.steps.memory();
        let mut classes = ClaimedVec::filled(0_u32, self.states as usize, memory)?;
        let mut signature = ClaimedVec::new(memory);
        let mut class_count = 1;
        loop {
            let mut signatures = Interner::new(memory);
            let mut finer = ClaimedVec::with_capacity(classes.len(), memory)?;
            for state in self.states() {
                let to_class = |step: Step| Step { next: classes[step.next as usize], ..step };
                signature.clear();
                signature.extend(self.steps_from(state).iter().map(|step| step.map(to_class)))?;
                finer.push_reserved(signatures.intern(&signature)?);
            }
            if signatures.len() == class_count {
                // The classes are numbered by their first states, which keeps the breadth-first order.
                let states = class_count as u32;
                let steps = (0..states).flat_map(|class| signatures.get(class)).copied();
                return Ok(Self {
                    states,
                    letters: self.letters,
                    steps: ClaimedVec::collect(steps, memory)?,
                });
            }
            (classes, class_count) = (finer, signatures.len());
        }
    }

    /// For each letter, the first letter that has the same effect on every state.
    pub fn first_equal_letters(&self) -> Result<ClaimedVec<u32>, OutOfMemory> {
        let memory = self.steps.memory();
        let (mut effects, mut effect) = (Interner::new(memory), ClaimedVec::new(memory));
        let (mut first_by_effect, mut first_by_letter) = (ClaimedVec::new(memory), ClaimedVec::new(memory));
        for letter in self.letters() {
            effect.clear();
            effect.extend(self.states().map(|state| self.step(state, letter)))?;
            let number = effects.intern(&effect)? as usize;
            if number == first_by_effect.len() {
                first_by_effect.push(letter)?;
            }
            first_by_letter.push(first_by_effect[number])?;
        }
        Ok(first_by_letter)
    }
}

//! The changes that have yet to be passed on, with those that left the smallest domains first.
//!
//! A small domain tells its neighbours more than a large one, and is quicker to read. While a large domain waits, it
//! often loses more values, and one revision then deals with all of that.

use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};

/// The classes hold the domains of 1 value, of 2 to 7, of 8 to 31, and so on.
const CLASSES: usize = 8;

/// Within a class, the items leave in the order in which they came.
#[derive(Debug)]
pub struct Agenda<T> {
    items: [ClaimedVec<T>; CLASSES],
    taken: [usize; CLASSES],
    /// A bit for each class that has items left.
    waiting: u32,
}

impl<T: Copy> Agenda<T> {
    pub fn new(memory: &Memory) -> Self {
        Self { items: std::array::from_fn(|_| ClaimedVec::new(memory)), taken: [0; CLASSES], waiting: 0 }
    }

    #[inline(always)]
    pub fn class_of(domain_size: u32) -> u8 {
        ((2 * domain_size).ilog2() / 2).min(CLASSES as u32 - 1) as u8
    }

    #[inline(always)]
    pub fn push(&mut self, item: T, class: u8) -> Result<(), OutOfMemory> {
        self.items[usize::from(class)].push(item)?;
        self.waiting |= 1 << class;
        Ok(())
    }

    /// The first item of the lowest class, and that class.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(T, u8)> {
        let class = (self.waiting != 0).then(|| self.waiting.trailing_zeros() as usize % CLASSES)?;
        let item = self.items[class][self.taken[class]];
        self.taken[class] += 1;
        if self.taken[class] == self.items[class].len() {
            self.clear_class(class);
        }
        Some((item, class as u8))
    }

    pub fn is_empty(&self) -> bool {
        self.waiting == 0
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        while !self.is_empty() {
            self.clear_class(self.waiting.trailing_zeros() as usize);
        }
    }

    fn clear_class(&mut self, class: usize) {
        self.items[class].clear();
        (self.taken[class], self.waiting) = (0, self.waiting & !(1 << class));
    }
}

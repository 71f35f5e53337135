//! An allocator that compares what one thread has allocated with what a budget has granted.

use std::alloc::{GlobalAlloc, Layout, System};
use std::backtrace::Backtrace;
use std::cell::RefCell;

use wangbench::solver::Memory;

/// The bytes that a job may hold without a claim, for its workers and other structures of a fixed size.
pub const SLACK: i64 = 48 << 10;

struct Watch {
    memory: Memory,
    /// The bytes that have been allocated and not freed since the watch began.
    live: i64,
    /// The most by which those have exceeded the claims, and where that was if it is more than [`SLACK`].
    excess: i64,
    place: Option<Backtrace>,
}

thread_local! {
    static WATCH: RefCell<Option<Watch>> = const { RefCell::new(None) };
}

/// A large array is padded to a whole number of huge pages, and one more. The padding is never touched, and not claimed.
fn counted(size: usize) -> i64 {
    const HUGE_PAGE: usize = 2 << 20;
    let may_be_padded = size >= 2 * HUGE_PAGE && size.is_multiple_of(HUGE_PAGE);
    (if may_be_padded { size - 2 * HUGE_PAGE } else { size }) as i64
}

fn note(change: i64) {
    // The watch is borrowed while a backtrace allocates, and gone while its thread ends. Neither is counted.
    let _ = WATCH.try_with(|watch| {
        let Ok(mut watch) = watch.try_borrow_mut() else { return };
        let Some(watch) = watch.as_mut() else { return };
        watch.live += change;
        let excess = watch.live - watch.memory.claimed() as i64;
        if change > 0 && excess > watch.excess {
            (watch.excess, watch.place) = (excess, (excess > SLACK).then(Backtrace::capture));
        }
    });
}

struct Counting;

// SAFETY: every call is passed on to the system's allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note(counted(layout.size()));
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        note(counted(layout.size()));
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note(counted(size) - counted(layout.size()));
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        note(-counted(layout.size()));
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The most bytes that `work` held on this thread without a claim on `memory`, and where. What it returns is not counted,
/// since a result leaves the budget when it is handed over.
pub fn unclaimed<T>(memory: &Memory, work: impl FnOnce() -> T) -> (T, i64, Option<Backtrace>) {
    WATCH.set(Some(Watch { memory: memory.clone(), live: 0, excess: 0, place: None }));
    let result = work();
    let Watch { live, excess, place, .. } = WATCH.take().unwrap();
    (result, excess - live.max(0), place)
}

#[test]
fn an_allocation_is_noticed_unless_it_is_claimed() {
    let (memory, allocate) = (Memory::default(), || drop(std::hint::black_box(vec![1_u8; 100_000])));
    assert_eq!(unclaimed(&memory, allocate).1, 100_000);
    let _claim = memory.claim(99_000).unwrap();
    assert_eq!(unclaimed(&memory, allocate).1, 1000);
}

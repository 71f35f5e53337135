//! Scoped threads for work that comes in a few large parts.

/// Applies `work` to each part at once: to the first on this thread, so one part starts no thread.
pub(crate) fn map_in_parallel<Part: Send, Output: Send>(
    parts: impl IntoIterator<Item = Part>,
    work: impl Fn(Part) -> Output + Sync,
) -> Vec<Output> {
    let mut parts = parts.into_iter().peekable();
    let Some(first) = parts.next() else { return Vec::new() };
    if parts.peek().is_none() {
        return vec![work(first)];
    }
    std::thread::scope(|scope| {
        let others: Vec<_> = parts.map(|part| scope.spawn(|| work(part))).collect();
        let joined = others
            .into_iter()
            .map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        std::iter::once(work(first)).chain(joined).collect()
    })
}

/// Runs `own` on this thread, and each of `helpers` on a thread of its own. They must draw their work from a common
/// pool, since a helper is left out if its thread cannot be started. The result is the first error, if there is one.
pub(crate) fn with_helpers<Error: Send>(
    helpers: impl ExactSizeIterator<Item = impl FnOnce() -> Result<(), Error> + Send>,
    own: impl FnOnce() -> Result<(), Error>,
) -> Result<(), Error> {
    if helpers.len() == 0 {
        return own();
    }
    std::thread::scope(|scope| {
        let start = |helper| std::thread::Builder::new().spawn_scoped(scope, helper).ok();
        let others = Vec::from_iter(helpers.filter_map(start));
        let joined = others
            .into_iter()
            .map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        joined.fold(own(), Result::and)
    })
}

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

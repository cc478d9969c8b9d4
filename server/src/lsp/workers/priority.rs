//! Lets requests and other programs take precedence over background threads.

/// Lowers the scheduling priority of the calling thread. A second call has no further effect.
pub fn lower_thread_priority() {
    if let Err(error) = set_background_priority() {
        tracing::warn!("cannot lower the priority of a background thread: {error}");
    }
}

/// Sets the nice value relative to that of the main thread. `thread_priority` sets an absolute one,
/// which would raise the priority in a server that was started with `nice`.
#[cfg(target_os = "linux")]
fn set_background_priority() -> rustix::io::Result<()> {
    use rustix::process::{getpid, getpriority_process, setpriority_process};

    /// A thread then gets a third of the time of a competing one. With less, a busy machine would
    /// noticeably delay the hints that follow a save.
    const NICE_INCREMENT: i32 = 5;
    setpriority_process(None, getpriority_process(Some(getpid()))? + NICE_INCREMENT)
}

#[cfg(not(target_os = "linux"))]
fn set_background_priority() -> Result<(), Box<dyn std::error::Error>> {
    use thread_priority::{ThreadPriority, set_current_thread_priority};

    /// `THREAD_PRIORITY_BELOW_NORMAL` on Windows. On macOS the range is 15 to 47, and 31 is normal.
    const PRIORITY: u8 = 20;
    Ok(set_current_thread_priority(ThreadPriority::Crossplatform(PRIORITY.try_into()?))?)
}

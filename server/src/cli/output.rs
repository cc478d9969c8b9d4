//! Writes results to standard output, and notes to standard error.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::sanitize::{sanitize_line, sanitize_lines};

const BUFFER_CAPACITY: usize = 1 << 16;

static IS_STDOUT_CLOSED: AtomicBool = AtomicBool::new(false);

/// The stream to which a command writes its result.
pub type Output<'a> = &'a mut dyn Write;

/// The kind of text that a command writes.
#[derive(Clone, Copy)]
pub enum OutputKind {
    /// Sanitized text about a corpus. Its colours are stripped unless the stream supports them.
    Report,
    /// Sentences, which a file or a pipe must receive byte for byte.
    Corpus,
}

/// Discards output after a reader such as `head` closes the pipe, so the exit code is unchanged.
struct IgnoreBrokenPipe(Box<dyn Write>);

/// Escapes control characters for a terminal. Each write must consist of whole characters.
struct SanitizingWriter(io::StdoutLock<'static>);

/// Returns buffered standard output for text of `kind`.
pub fn open_stdout(kind: OutputKind) -> impl Write {
    let stdout = io::stdout().lock();
    let stream: Box<dyn Write> = match kind {
        OutputKind::Report => Box::new(anstream::AutoStream::auto(stdout)),
        OutputKind::Corpus if stdout.is_terminal() => Box::new(SanitizingWriter(stdout)),
        OutputKind::Corpus => Box::new(stdout),
    };
    BufWriter::with_capacity(BUFFER_CAPACITY, IgnoreBrokenPipe(stream))
}

/// Returns whether a write has found that the reader of standard output has closed it.
pub fn is_stdout_closed() -> bool {
    IS_STDOUT_CLOSED.load(Ordering::Relaxed)
}

/// Sanitizes each line of `message` and prints it to standard error. Write errors are ignored.
pub fn print_note(message: &str) {
    for line in message.lines() {
        writeln!(io::stderr(), "{}", sanitize_line(line)).ok();
    }
}

impl Write for IgnoreBrokenPipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        ignore_broken_pipe(self.0.write_all(bytes))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        ignore_broken_pipe(self.0.flush())
    }
}

impl Write for SanitizingWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_all(sanitize_lines(&String::from_utf8_lossy(bytes)).as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Converts a broken pipe in `result` to success, and records it for [`is_stdout_closed`].
fn ignore_broken_pipe(result: io::Result<()>) -> io::Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            IS_STDOUT_CLOSED.store(true, Ordering::Relaxed);
            Ok(())
        }
        result => result,
    }
}

//! Reads the input of `parse --tokenize` in batches of whole paragraphs.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Error, Result};

/// A file or standard input with running text.
pub struct ParagraphReader {
    reader: BufReader<Box<dyn Read>>,
    /// The one-based number of the line that was read last.
    line_number: usize,
    /// The error that follows the last batch.
    pending_error: Option<Error>,
}

/// The number of bytes after which a batch ends with the current paragraph.
const BATCH_BYTES: usize = 1 << 18;

/// The number of bytes after which a batch ends with the current line, which bounds the memory.
const MAX_BATCH_BYTES: usize = 1 << 20;

impl ParagraphReader {
    /// Opens the file at `path`, or standard input for `None`.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let reader: Box<dyn Read> = match path {
            Some(path) => Box::new(File::open(path).context("cannot open the file")?),
            None => Box::new(io::stdin()),
        };
        let reader = BufReader::with_capacity(BATCH_BYTES, reader);
        Ok(Self { reader, line_number: 0, pending_error: None })
    }

    /// Returns the next paragraphs, or `None` at the end of the input. It does not wait for more
    /// input once a paragraph is complete. The text before an invalid line is returned before its error.
    pub fn read_batch(&mut self) -> Result<Option<String>> {
        if let Some(error) = self.pending_error.take() {
            return Err(error);
        }
        let mut text = String::new();
        loop {
            let line_start = text.len();
            self.line_number += 1;
            let byte_count = match self.reader.read_line(&mut text) {
                Ok(byte_count) => byte_count,
                Err(error) => {
                    let context = format!("cannot read line {}", self.line_number);
                    self.pending_error = Some(Error::new(error).context(context));
                    return Ok(Some(text));
                }
            };
            if byte_count == 0 {
                // A terminal would wait for a second end of input.
                self.reader = BufReader::new(Box::new(io::empty()));
                return Ok(Some(text).filter(|text| !text.is_empty()));
            }
            let is_batch_full = text.len() >= BATCH_BYTES || self.reader.buffer().is_empty();
            let ends_paragraph = text[line_start..].trim().is_empty();
            if is_batch_full && ends_paragraph || text.len() >= MAX_BATCH_BYTES {
                return Ok(Some(text));
            }
        }
    }
}

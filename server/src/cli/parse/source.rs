//! Resolves the arguments of `parse` to inputs, and reads each in batches of blocks.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use treewright_base::Code;
use treewright_parser::Model;
use treewright_syntax::{
    BlockStream, ClassColumn, Format, InputKind, ReadOptions, StreamBlock, Word, detect_input_kind,
};
use treewright_workspace::LoadMode;

use crate::cli::class_column::select_class_column;
use crate::cli::input::Input;

/// The maximum number of bytes per read, which bounds the size of a batch.
const MAX_READ_BYTES: usize = 1 << 18;
pub const STDIN_PATH: &str = "-";

/// One input of `parse`.
pub enum Source {
    File(SourceFile),
    /// A file or standard input whose text is not yet split into sentences and words.
    RunningText(PathBuf),
    /// The example sentences of a template grammar.
    Examples(Vec<Vec<Word>>),
}

/// A file, a pipe or standard input.
pub struct SourceFile {
    path: PathBuf,
    /// The path to show in messages.
    pub display_path: String,
    /// `None` if it is detected from the content.
    format: Option<Format>,
    read_options: ReadOptions,
}

/// An open [`SourceFile`].
pub struct BatchReader {
    pub kind: InputKind,
    pub stream: BlockStream,
    reader: Box<dyn Read>,
    /// Bytes that were read but not yet passed to `stream`.
    pending_bytes: Vec<u8>,
    is_finished: bool,
}

/// Appends the inputs at `path` to `sources`, and returns the number of errors in their settings
/// and template grammars.
pub fn collect_sources(path: &Path, sources: &mut Vec<Source>) -> Result<usize> {
    let Some(input) = load_corpus_paths(path)? else {
        sources.push(Source::File(SourceFile {
            path: path.into(),
            display_path: path.display().to_string(),
            format: None,
            read_options: ReadOptions::default(),
        }));
        return Ok(0);
    };
    for corpus in input.workspace.corpora() {
        for file in corpus.files() {
            sources.push(Source::File(SourceFile {
                path: file.path.to_path_buf(),
                display_path: input.format_path(&file.path),
                format: Some(corpus.id().format),
                read_options: corpus.settings().build_read_options(),
            }));
        }
    }
    for directory in input.workspace.grammars() {
        let examples = directory.grammar.examples().iter().map(|example| example.words.clone());
        sources.push(Source::Examples(examples.collect()));
    }
    Ok(input.report_unusable_input(|code| code == Code::SYNTAX))
}

/// Discovers the corpus files at `path` without reading them. Returns `None` for a stream, and for
/// a `.txt` file to which the settings assign no format.
fn load_corpus_paths(path: &Path) -> Result<Option<Input>> {
    let is_pipe = path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir());
    if is_pipe || path == Path::new(STDIN_PATH) {
        return Ok(None);
    }
    let is_txt = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt"));
    match Input::load(&[path.into()], LoadMode::PathsOnly, None) {
        Ok(input) => Ok(Some(input)),
        Err(_) if is_txt && path.is_file() => Ok(None),
        Err(error) => Err(error),
    }
}

impl Source {
    /// Returns its size in bytes, or `None` if it is a stream.
    pub fn get_size(&self) -> Option<usize> {
        let (Self::File(SourceFile { path, .. }) | Self::RunningText(path)) = self else {
            return Some(0);
        };
        let metadata = path.metadata().ok()?;
        metadata.is_file().then_some(metadata.len() as usize)
    }
}

impl SourceFile {
    /// Opens the input and determines its format. `model` selects the class column of CoNLL-U.
    pub fn open_reader(&self, model: Option<&Model>) -> Result<BatchReader> {
        let mut seekable_file = None;
        let mut reader: Box<dyn Read> = if self.path == Path::new(STDIN_PATH) {
            Box::new(io::stdin())
        } else {
            let file = File::open(&self.path).context("cannot open the file")?;
            if file.metadata()?.is_file() {
                seekable_file = Some(file.try_clone()?);
            }
            Box::new(file)
        };
        let mut sample = Vec::new();
        let kind = loop {
            let is_at_end = read_available_bytes(&mut reader, &mut sample)? == 0;
            if is_at_end {
                // A terminal would wait for a second end of input.
                reader = Box::new(io::empty());
            }
            if let Some(kind) = self.select_input_kind(&sample, is_at_end) {
                break kind;
            }
        };
        let class_column = match (model, kind) {
            (Some(model), InputKind::Corpus(Format::Conllu)) => select_class_column(model, &sample),
            _ => ClassColumn::default(),
        };
        let mut stream = BlockStream::new(kind, self.read_options.clone(), class_column);
        if let (Some(file), InputKind::Corpus(Format::Brackets)) = (&mut seekable_file, kind) {
            prescan_file(file, &mut stream)?;
        }
        Ok(BatchReader { kind, stream, reader, pending_bytes: sample, is_finished: false })
    }

    /// Returns the kind of the input that starts with `sample`, or `None` if more must be read.
    fn select_input_kind(&self, sample: &[u8], is_at_end: bool) -> Option<InputKind> {
        let kind = match self.format {
            Some(format) => Some(InputKind::Corpus(format)),
            None => detect_input_kind(&String::from_utf8_lossy(sample)),
        };
        if is_at_end || sample.len() >= MAX_READ_BYTES {
            return Some(kind.unwrap_or(InputKind::PlainText));
        }
        let has_complete_line = sample.iter().any(|byte| matches!(byte, b'\n' | b'\r'));
        kind.filter(|_| has_complete_line)
    }
}

impl BatchReader {
    /// Returns the blocks that the next read completes, or `None` after the end of the input.
    pub fn read_batch(&mut self) -> io::Result<Option<Vec<StreamBlock>>> {
        if self.is_finished {
            return Ok(None);
        }
        let mut bytes = std::mem::take(&mut self.pending_bytes);
        if bytes.is_empty() && read_available_bytes(&mut self.reader, &mut bytes)? == 0 {
            self.is_finished = true;
            return Ok(Some(self.stream.finish()));
        }
        Ok(Some(self.stream.push_bytes(&bytes)))
    }
}

/// Appends the result of one read to `bytes`, and returns its length.
fn read_available_bytes(reader: &mut dyn Read, bytes: &mut Vec<u8>) -> io::Result<usize> {
    let mut buffered_reader = BufReader::with_capacity(MAX_READ_BYTES, reader);
    let available_bytes = buffered_reader.fill_buf()?;
    bytes.extend_from_slice(available_bytes);
    Ok(available_bytes.len())
}

/// Detects the bracket dialect from all of `file`, as `check` does, and restores its position.
fn prescan_file(file: &mut File, stream: &mut BlockStream) -> io::Result<()> {
    let position = file.stream_position()?;
    file.rewind()?;
    let mut reader = BufReader::new(&*file);
    let mut line = Vec::new();
    while reader.by_ref().take(MAX_READ_BYTES as u64).read_until(b'\n', &mut line)? > 0 {
        stream.prescan_line(&line);
        line.clear();
    }
    file.seek(SeekFrom::Start(position))?;
    Ok(())
}

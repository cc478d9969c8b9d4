//! Reads, parses and writes one batch at a time, in input order.

use std::io;
use std::path::Path;

use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;
use treewright_render::render_stacked_svg;
use treewright_syntax::{BlockStream, Format, InputKind, StreamBlock, Word, is_column_declaration};

use crate::cli::output::{Output, is_stdout_closed, print_note};
use crate::cli::parse::running_text::ParagraphReader;
use crate::cli::parse::sentence_parser::{Figure, SentenceInput, SentenceOutput, SentenceParser};
use crate::cli::parse::source::{STDIN_PATH, Source, SourceFile};
use crate::cli::parse::target_format::TargetFormat;
use crate::cli::progress::create_progress_bar;
use crate::sanitize::sanitize_line;

/// The number of trailing bytes that determine whether a file's output ends with a blank line.
const TAIL_LENGTH: usize = 4;

struct Pipeline<'a> {
    parser: &'a dyn SentenceParser,
    output: Output<'a>,
    progress_bar: ProgressBar,
    figures: Vec<Figure>,
    /// The line ending that must precede further output, so that two files are not merged.
    separator: &'static str,
    /// The `# global.columns` comment of the first CoNLL-U output, which is empty if that has none.
    column_declaration: Option<String>,
    sentence_count: usize,
    error_count: usize,
}

/// Parses `sources` until they end or `output` is closed. Returns the number of errors reported.
pub fn parse_sources(
    parser: &dyn SentenceParser,
    sources: &[Source],
    output: Output,
) -> Result<usize> {
    let progress_bar = match sources.iter().map(Source::get_size).sum() {
        Some(total_size) => create_progress_bar("parsing", total_size),
        None => ProgressBar::hidden(),
    };
    let mut pipeline = Pipeline {
        parser,
        output,
        progress_bar,
        figures: Vec::new(),
        separator: "",
        column_declaration: None,
        sentence_count: 0,
        error_count: 0,
    };
    for source in sources.iter().take_while(|_| !is_stdout_closed()) {
        pipeline.output.write_all(std::mem::take(&mut pipeline.separator).as_bytes())?;
        match source {
            Source::File(file) => pipeline.parse_file(file)?,
            Source::RunningText(path) => pipeline.parse_running_text(path)?,
            Source::Examples(examples) => pipeline.parse_examples(examples)?,
        }
    }
    pipeline.progress_bar.finish_and_clear();
    if parser.target_format() == TargetFormat::Svg {
        let drawings: Vec<_> = pipeline.figures.iter().map(Figure::to_drawing).collect();
        writeln!(pipeline.output, "{}", render_stacked_svg(&drawings))?;
    }
    Ok(pipeline.error_count)
}

impl Pipeline<'_> {
    /// Parses `file`. Input errors are reported and counted, and only an output error is returned.
    fn parse_file(&mut self, file: &SourceFile) -> io::Result<()> {
        let model = self.parser.corpus_model();
        let mut reader = match file.open_reader(model) {
            Ok(reader) => reader,
            Err(error) => {
                self.report_error(&file.display_path, &format!("{error:#}"));
                return Ok(());
            }
        };
        let kept_format = (self.parser.target_format().to_corpus_format())
            .filter(|&format| model.is_some() && reader.kind == InputKind::Corpus(format));
        let mut tail = Vec::new();
        while !is_stdout_closed() {
            let blocks = match reader.read_batch() {
                Ok(Some(blocks)) => blocks,
                Ok(None) => break,
                Err(error) => {
                    self.report_error(&file.display_path, &error.to_string());
                    break;
                }
            };
            if kept_format.is_some() && !reader.stream.can_store_structure() {
                let message = "`global.columns` lacks HEAD or DEPREL, so this file cannot store a \
                               parse. Add both columns, or use another format with `--to`.";
                self.report_error(&file.display_path, message);
                break;
            }
            let is_file_start = tail.is_empty();
            if is_file_start
                && !self.accept_columns(blocks.first().filter(|_| kept_format.is_some()))
            {
                let message = "This file has other columns than an earlier one, so they cannot be \
                               written together. Parse it separately.";
                self.report_error(&file.display_path, message);
                break;
            }
            let follows_output = self.sentence_count > 0;
            let bytes = self.parse_batch(file, &reader.stream, &blocks, kept_format.is_some());
            let unmarked_bytes = bytes
                .strip_prefix("\u{feff}".as_bytes())
                .filter(|_| is_file_start && follows_output);
            self.write_batch(unmarked_bytes.unwrap_or(&bytes))?;
            self.progress_bar.inc(blocks.iter().map(|block| block.get_bytes().len() as u64).sum());
            tail.extend_from_slice(&bytes[bytes.len().saturating_sub(TAIL_LENGTH)..]);
            tail.drain(..tail.len().saturating_sub(TAIL_LENGTH));
        }
        match kept_format {
            Some(format) => self.terminate_file(format, &tail),
            None => Ok(()),
        }
    }

    /// Returns whether the output has the columns that the copied `first_block` of a file declares, or else
    /// the standard ones. The first call determines them.
    fn accept_columns(&mut self, first_block: Option<&StreamBlock>) -> bool {
        let text = first_block.map_or("", |first| first.block.text.trim_start_matches('\u{feff}'));
        let is_conllu = self.parser.target_format().to_corpus_format() == Some(Format::Conllu);
        let declaration =
            text.lines().next().filter(|line| is_conllu && is_column_declaration(line));
        let declaration = declaration.unwrap_or_default();
        self.column_declaration.get_or_insert_with(|| declaration.into()) == declaration
    }

    /// Parses `blocks` of `file` in parallel, reports their errors, and returns their output. If
    /// `keeps_format` is set, a block without a parse is copied unchanged.
    fn parse_batch(
        &mut self,
        file: &SourceFile,
        stream: &BlockStream,
        blocks: &[StreamBlock],
        keeps_format: bool,
    ) -> Vec<u8> {
        let parser = self.parser;
        let parse_block = |stream_block: &StreamBlock| {
            let sentence = stream_block.block.valid_sentence()?;
            let input = SentenceInput {
                id: sentence.id.as_deref(),
                words: &sentence.words,
                morphology: &sentence.morphology,
                origin: Some((stream, stream_block)),
                keeps_format,
            };
            Some(parser.parse_sentence(&input).map_err(|error| (sentence.range, error)))
        };
        let results: Vec<_> = blocks.par_iter().map(parse_block).collect();
        let mut bytes = Vec::new();
        for (stream_block, result) in blocks.iter().zip(results) {
            let format_location =
                |range| format!("{}:{}", file.display_path, stream_block.get_line_number(range));
            for error in &stream_block.block.errors {
                self.report_error(&format_location(error.range), &error.message);
            }
            if let Some(Err((range, error))) = &result {
                self.report_error(&format_location(*range), &format!("{error:#}"));
            }
            if let Some(Ok(sentence_output)) = result {
                bytes.extend_from_slice(self.record_sentence(sentence_output).as_bytes());
            } else if keeps_format {
                bytes.extend_from_slice(stream_block.get_bytes());
            }
        }
        bytes
    }

    /// Parses the running text at `path`. An input error is reported and counted.
    fn parse_running_text(&mut self, path: &Path) -> Result<()> {
        let file_path = Some(path).filter(|&path| path != Path::new(STDIN_PATH));
        let mut reader = match ParagraphReader::open(file_path) {
            Ok(reader) => reader,
            Err(error) => {
                self.report_error(&path.display().to_string(), &format!("{error:#}"));
                return Ok(());
            }
        };
        while !is_stdout_closed() {
            let text = match reader.read_batch() {
                Ok(Some(text)) => text,
                Ok(None) => break,
                Err(error) => {
                    self.report_error(&path.display().to_string(), &format!("{error:#}"));
                    break;
                }
            };
            let outputs = self.parser.parse_running_text(&text, self.sentence_count + 1)?;
            let batch: String =
                outputs.into_iter().map(|output| self.record_sentence(output)).collect();
            self.write_batch(batch.as_bytes())?;
            self.progress_bar.inc(text.len() as u64);
        }
        Ok(())
    }

    fn parse_examples(&mut self, examples: &[Vec<Word>]) -> Result<()> {
        for words in examples {
            let input = SentenceInput {
                id: None,
                words,
                morphology: &[],
                origin: None,
                keeps_format: false,
            };
            let text = self.record_sentence(self.parser.parse_sentence(&input)?);
            self.write_batch(text.as_bytes())?;
        }
        Ok(())
    }

    /// Completes the last line of a file whose output ends in `tail`, and sets `separator`.
    fn terminate_file(&mut self, format: Format, tail: &[u8]) -> io::Result<()> {
        let line_ending = if tail.ends_with(b"\r\n") { "\r\n" } else { "\n" };
        let has_blank_line =
            ["\n\n", "\n\r\n", "\r\r"].iter().any(|suffix| tail.ends_with(suffix.as_bytes()));
        if format != Format::Brackets && !has_blank_line && !tail.is_empty() {
            self.separator = line_ending;
        }
        match tail.last() {
            None | Some(b'\n' | b'\r') => Ok(()),
            Some(_) => self.write_batch(line_ending.as_bytes()),
        }
    }

    /// Prints the warnings of `sentence_output`, stores its figure, and returns its text.
    fn record_sentence(&mut self, sentence_output: SentenceOutput) -> String {
        self.sentence_count += 1;
        for warning in &sentence_output.warnings {
            let message = format!("sentence {}{warning}", self.sentence_count);
            self.progress_bar.suspend(|| print_note(&message));
        }
        self.figures.extend(sentence_output.figure);
        sentence_output.text
    }

    /// Writes and flushes `bytes`, so that a reader receives them before more input is read.
    fn write_batch(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.progress_bar.suspend(|| {
            self.output.write_all(bytes)?;
            self.output.flush()
        })
    }

    fn report_error(&mut self, location: &str, message: &str) {
        self.error_count += 1;
        // `print_note` would keep a line feed in a file name.
        let line = sanitize_line(&format!("{location}: error: {message}"));
        self.progress_bar.suspend(|| print_note(&line));
    }
}

//! `treewright convert`: writes corpus files in another format or layout, or draws them.

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use clap::{Args, ValueEnum};
use treewright_base::Code;
use treewright_render::{Drawing, render_latex_document, render_stacked_svg};
use treewright_syntax::{
    Block, Conversion, Document, Format, Layout, convert_blocks, convert_to_plain_trees,
};
use treewright_transition::{DerivationStatus, SystemKind, Task};
use treewright_workspace::{Corpus, CorpusFile, LoadMode, SentenceContext};

use crate::cli::input::Input;
use crate::cli::outcome::Outcome;
use crate::cli::output::{Output, print_note};

#[derive(Args)]
pub struct Arguments {
    /// Corpus files, or directories of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// What to write
    #[arg(long)]
    to: TargetFormat,
    /// With `--to penn`, write only words, classes, phrases and function tags, as scorers expect
    #[arg(long)]
    plain: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum TargetFormat {
    /// A row a word, with its actions
    Wca,
    /// A line each for words, classes and actions
    WcaLines,
    /// A bracketed tree a line
    Penn,
    /// CoNLL-U
    Conllu,
    /// One picture of all trees
    Svg,
    /// A LaTeX document with a page for each tree
    Latex,
}

/// Writes the converted files. Writes nothing if the target format cannot represent some sentence.
pub fn run_command(arguments: &Arguments, output: Output) -> Result<Outcome> {
    let layout = select_layout(arguments.to);
    ensure!(!arguments.plain || layout == Some(Layout::Brackets), "`--plain` requires `--to penn`");
    let input = Input::load(&arguments.paths, LoadMode::ExactPaths, None)?;
    input.require_corpus()?;
    let writes_trees = layout.is_none_or(|layout| layout.format() != Format::Wca);
    ensure!(
        writes_trees || has_single_system(&input),
        "these files mix phrase and dependency structure, which one corpus cannot hold. Convert \
         each corpus separately"
    );
    let mut blocks = Vec::new();
    let mut locations = Vec::new();
    for (corpus, file) in input.list_files_in_argument_order() {
        for (index, block) in file.document.blocks().iter().enumerate() {
            if block.errors.is_empty() && !(writes_trees && has_illegal_action(corpus, file, index))
            {
                blocks.push((&file.document, &**block));
                locations.push((file, index));
            }
        }
    }
    let conversion = match layout {
        _ if arguments.plain => convert_to_plain_trees(&blocks),
        Some(layout) => convert_blocks(layout, &blocks),
        None => Ok(Conversion { text: draw_blocks(arguments.to, &blocks), omissions: [].into() }),
    };
    let conversion = conversion.map_err(|error| {
        let (file, index) = locations[error.block_index];
        anyhow!(
            "{}: line {}: {error}",
            input.format_path(&file.path),
            find_line_number(file, index)
        )
    })?;
    output.write_all(conversion.text.as_bytes())?;
    if !conversion.omissions.is_empty() {
        print_note(&format!("Left out: {}.", Vec::from_iter(conversion.omissions).join(", ")));
    }
    let skipped_count = input.report_unusable_input(|code| {
        code == Code::SYNTAX || (code == Code::ILLEGAL_ACTION && writes_trees)
    });
    ensure!(skipped_count == 0, "the sentences with these findings were not converted");
    Ok(Outcome::Clean)
}

/// Returns the layout of `target`, or `None` if it is a drawing.
fn select_layout(target: TargetFormat) -> Option<Layout> {
    match target {
        TargetFormat::Wca => Some(Layout::WcaRows),
        TargetFormat::WcaLines => Some(Layout::WcaLines),
        TargetFormat::Penn => Some(Layout::Brackets),
        TargetFormat::Conllu => Some(Layout::Conllu),
        TargetFormat::Svg | TargetFormat::Latex => None,
    }
}

/// Returns one document in the format `target` with the trees of `blocks`.
fn draw_blocks(target: TargetFormat, blocks: &[(&Document, &Block)]) -> String {
    let trees: Vec<_> = (blocks.iter())
        .filter(|(_, block)| block.sentence.is_some())
        .map(|(document, block)| document.build_annotation_tree(block))
        .collect();
    match target {
        TargetFormat::Latex => render_latex_document(&trees),
        _ => {
            render_stacked_svg(&trees.iter().map(Drawing::new).collect::<Vec<_>>())
                + "
"
        }
    }
}

/// Returns whether block `index` of `file` has a written action that is illegal in `corpus`.
fn has_illegal_action(corpus: &Corpus, file: &CorpusFile, index: usize) -> bool {
    file.document.format() == Format::Wca
        && SentenceContext::new(corpus, file, index).is_some_and(|context| {
            matches!(context.derivation().status(), DerivationStatus::Illegal(..))
        })
}

/// Returns the one-based line on which the sentence of block `index` of `file` starts.
fn find_line_number(file: &CorpusFile, index: usize) -> usize {
    let document = &file.document;
    let start =
        document.blocks()[index].sentence.as_ref().map_or(0, |sentence| sentence.range.start);
    document.rope().byte_to_line(document.get_block_offset(index) + start as usize) + 1
}

/// Returns whether all corpora of `input` that have action rules use the same transition system.
fn has_single_system(input: &Input) -> bool {
    let systems: Vec<SystemKind> = (input.workspace.corpora())
        .filter(|corpus| corpus.get_rule_counts(Task::Action).rules > 0)
        .map(|corpus| corpus.config().system)
        .collect();
    systems.iter().all(|&system| system == systems[0])
}

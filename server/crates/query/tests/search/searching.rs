//! The search of many documents: its order, its early end and its errors.

use std::ops::ControlFlow;

use treewright_base::{CancellationToken, Cancelled};
use treewright_query::{
    Language, LanguageError, QueryOptions, SearchError, TreeSource, check_language,
    search_documents,
};
use treewright_syntax::{Format, ReadOptions, SplitText};

use crate::fixture::{parse_query, read_document};

#[test]
fn results_arrive_in_order_until_the_search_is_cancelled() {
    let document = read_document(Format::Brackets, &"(S (N a))\n(S (V b))\n".repeat(500));
    let query = parse_query("V", &QueryOptions::default());
    let cancellation = CancellationToken::default();
    let mut block_indices = Vec::new();
    let deliver = |block_index| {
        block_indices.push(block_index);
        cancellation.set_cancelled(true);
        ControlFlow::Continue(())
    };
    let result = search_documents(
        &query,
        &[&document],
        &cancellation,
        |sentence| sentence.location.block_index,
        deliver,
    );
    assert_eq!(result, Err(SearchError::Cancelled(Cancelled)));
    assert_eq!(block_indices, Vec::from_iter((1..256).step_by(2)));
}

#[test]
fn language_of_a_wca_file_depends_on_its_actions() {
    let document = read_document(Format::Wca, "a n shift\nb v shift reduce s\n");
    assert_eq!(check_language(Language::Tregex, &[&document]), Ok(()));
    assert_eq!(check_language(Language::Grew, &[&document]), Err(LanguageError::TregexExpected));
}

#[test]
fn split_text_has_the_blocks_of_a_document() {
    let collect_blocks = |source: &dyn TreeSource| {
        Vec::from_iter(
            (0..source.block_count()).map(|index| source.get_block_text(index).to_owned()),
        )
    };
    for (format, text) in [
        (
            Format::Brackets,
            "\u{feff};; note\r\n(S (N a)) (S (N b))\r\n(S (N c)\r\n\r\n(S\r\n  (N d)))",
        ),
        (
            Format::Conllu,
            "# note\n\n1\ta\t_\tX\t_\t_\t0\troot\t_\t_\n\n\n1\tb\t_\tX\t_\t_\t0\troot\t_\t_",
        ),
        (Format::Wca, "a n shift\n\nb v shift\n"),
    ] {
        let split = SplitText::new(format, text.into(), ReadOptions::default());
        assert_eq!(collect_blocks(&split), collect_blocks(&read_document(format, text)));
    }
}

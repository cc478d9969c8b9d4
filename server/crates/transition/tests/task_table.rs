//! Consistency of each row of the task table.

use treewright_syntax::{Document, Format, ReadOptions};
use treewright_transition::{ParserConfig, SystemKind, Task, Window};

/// Sentences that together have rules of every task.
const SAMPLES: [(Format, &str); 3] = [
    (Format::Brackets, "(S (NP-SBJ-1 (D the) (N dog)) (VP (V ran) (NP (-NONE- *-1))))\n"),
    (Format::Wca, "the art shift\nlight n%lamp shift reduce np\n"),
    (
        Format::Conllu,
        "1\tdogs\tdog\tNOUN\tNNS\tNumber=Plur\t0\troot\t_\tSpaceAfter=No\n\
         2\t!\t!\tPUNCT\t.\t_\t1\tpunct\t_\t_\n",
    ),
];

#[test]
fn every_task_extracts_windows_of_its_declared_width() {
    for task in Task::ALL {
        let mut rule_count = 0;
        for (format, text) in SAMPLES {
            let system = match format {
                Format::Conllu => SystemKind::Dependencies,
                _ => SystemKind::Phrases,
            };
            let config = ParserConfig { system, window: Window::Words };
            let width = task.window_width(config);
            assert!(width <= 64, "the trainer stores a set of slots in a `u64`");
            let document = Document::read(format, text, &ReadOptions::default());
            for sentence in document.blocks().iter().filter_map(|block| block.valid_sentence()) {
                task.visit_rules(config, sentence, |rule| {
                    assert_eq!(rule.window.len(), width, "{task:?}");
                    rule_count += 1;
                });
            }
        }
        assert!(rule_count > 0, "{task:?}");
    }
}

#[test]
fn every_task_has_a_unique_name() {
    for task in Task::ALL {
        assert_eq!(Task::from_name(task.name()), Some(task));
    }
}

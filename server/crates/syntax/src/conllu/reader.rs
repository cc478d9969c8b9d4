//! Reads the sentence of a paragraph.

use treewright_base::Symbol;

use crate::annotation::sentence_id::CONLLU_ID_KEY;
use crate::conllu::class_column::ClassColumn;
use crate::conllu::heads::{read_heads, read_single_root};
use crate::conllu::row::{Column, Row, RowId, UNSPECIFIED, is_specified, parse_number};
use crate::conllu::schema::ColumnSchema;
use crate::conllu::surface::read_surface;
use crate::conllu::word_rows::{WordRows, read_word_rows};
use crate::error::syntax_error::check_no_errors;
use crate::format_syntax::ReadResult;
use crate::model::sentence::{Annotation, PartialArc, Sentence, Word};
use crate::model::word_morphology::Morphology;
use crate::text::paragraph::Paragraph;
use crate::text::slice::TextSlice;

/// Reads `paragraph` in the columns of `schema`, with the classes in `class_column`. Unless it
/// `reads_heads`, HEAD is not validated, and only identifies a single root.
pub(super) fn read_conllu_sentence(
    paragraph: &Paragraph,
    schema: &ColumnSchema,
    class_column: ClassColumn,
    reads_heads: bool,
) -> ReadResult {
    schema.check_declarations(paragraph)?;
    let WordRows { rows, multiword_rows, is_numbered, mut errors } =
        read_word_rows(paragraph, schema);
    let heads = if reads_heads && is_numbered {
        read_heads(&rows, &mut errors)
    } else {
        read_single_root(&rows)
    };
    check_no_errors(errors)?;
    Ok((!rows.is_empty()).then(|| Sentence {
        id: paragraph.find_attribute(CONLLU_ID_KEY),
        range: paragraph.range(),
        words: rows.iter().map(|row| read_word(row, class_column)).collect(),
        morphology: Morphology::collect_if_annotated(
            rows.iter().map(|row| read_morphology(row, class_column)),
        ),
        empty_elements: Box::default(),
        surface: read_surface(paragraph, &rows, &multiword_rows),
        annotation: Annotation::Dependencies(
            rows.iter().zip(heads).map(|(row, head)| read_arc(row, head)).collect(),
        ),
    }))
}

/// Returns whether `lines` are plain text, as opposed to valid or malformed rows of `schema`.
pub(super) fn is_plain_text_in_conllu(lines: &[TextSlice], schema: &ColumnSchema) -> bool {
    let column_count = schema.columns().len();
    lines.iter().all(|line| {
        if line.text.split('\t').count() >= column_count.min(3) {
            return false;
        }
        let fields: Vec<&str> = line.text.split_whitespace().take(column_count + 1).collect();
        let get_field = |column| fields.get(schema.find_index(column)?).copied();
        let is_numbered = get_field(Column::Id).and_then(RowId::parse).is_some();
        let has_head = fields.len() == column_count
            && get_field(Column::Head).and_then(parse_number).is_some();
        let is_row =
            is_numbered && (line.text.contains('\t') || fields.contains(&UNSPECIFIED) || has_head);
        !is_row
    })
}

fn read_morphology(row: &Row, class_column: ClassColumn) -> Morphology {
    let read_value =
        |column: Column| is_specified(row[column].text).then(|| Symbol::new(row[column].text));
    Morphology {
        lemma: read_value(Column::Lemma),
        secondary_tag: read_value(match class_column {
            ClassColumn::Upos => Column::Xpos,
            ClassColumn::Xpos => Column::Upos,
        }),
        features: read_value(Column::Feats),
    }
}

fn read_word(row: &Row, class_column: ClassColumn) -> Word {
    let form = row[Column::Form];
    let class = row.get_class(class_column);
    Word {
        range: form.range(),
        class_range: class.range(),
        ..Word::new(form.text, Some(class.text).filter(|class| is_specified(class)))
    }
}

fn read_arc(row: &Row, head: Option<usize>) -> PartialArc {
    let relation = Some(row[Column::Deprel].text).filter(|relation| is_specified(relation));
    PartialArc { head_number: head.map(|head| head as u32), relation: relation.map(Symbol::new) }
}

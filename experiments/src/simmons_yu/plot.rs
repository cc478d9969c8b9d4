//! Renders training curves as SVG. All colors have medium luminance, so that they are legible on
//! both dark and light backgrounds.

use std::fmt::{self, Write};

use crate::simmons_yu::training::{EpochMetrics, TrainingHistory};

/// A chart of one metric against the epoch.
struct Panel {
    title: &'static str,
    get_metric: fn(EpochMetrics) -> f32,
    /// Maps a value of the metric to a fraction of the panel's height.
    normalize_value: fn(f32) -> f32,
    y_ticks: &'static [f32],
}

const PANELS: [Panel; 2] = [
    Panel {
        title: "Rules wrong",
        get_metric: |metrics| metrics.misclassified_count as f32,
        normalize_value: |count| count.ln_1p() / 600_f32.ln(),
        y_ticks: &[0.0, 1.0, 3.0, 10.0, 30.0, 100.0, 500.0],
    },
    Panel {
        title: "Largest error of any output",
        get_metric: |metrics| metrics.max_error,
        normalize_value: |error| error,
        y_ticks: &[0.05, 0.2, 0.3, 0.4, 0.5, 0.75, 1.0],
    },
];

const SERIES_COLORS: [&str; 3] = ["#2f86d9", "#d9730d", "#b05fc9"];
const FOREGROUND_COLOR: &str = "#7b838d";
const EPOCH_TICKS: [usize; 7] = [1, 3, 10, 30, 100, 300, 2000];
const MAX_EPOCH: f32 = 2000.0;
const PANEL_WIDTH: f32 = 350.0;
const PANEL_HEIGHT: f32 = 230.0;

/// A curve has one point per interval of this width. More would only enlarge the file.
const POINT_SPACING: f32 = 3.0;

/// Returns an SVG document with a curve for each history in `series`. Each element of `series` has
/// a name for the legend, and gets its own color.
pub fn render_training_curves(
    series: &[(&str, Vec<TrainingHistory>)],
) -> Result<String, fmt::Error> {
    let mut svg = String::new();
    writeln!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="860" height="350" viewBox="0 0 860 350" font-family="sans-serif" font-size="13" fill="{FOREGROUND_COLOR}">"#
    )?;
    writeln!(svg, "<title>Training curves of the 1990 network</title>")?;
    for (panel, left) in PANELS.iter().zip([50, 480]) {
        writeln!(svg, r#"<g transform="translate({left} 35)">"#)?;
        panel.write_axes(&mut svg)?;
        for ((_, histories), color) in series.iter().zip(SERIES_COLORS) {
            for history in histories {
                panel.write_curve(&mut svg, history, color)?;
            }
        }
        writeln!(svg, "</g>")?;
    }
    for (((name, _), color), left) in series.iter().zip(SERIES_COLORS).zip([90, 290, 510]) {
        writeln!(svg, r#"<path d="M{left} 331h24" stroke="{color}" stroke-width="3"/>"#)?;
        writeln!(svg, r#"<text x="{}" y="335">{name}</text>"#, left + 30)?;
    }
    Ok(svg + "</svg>\n")
}

impl Panel {
    fn write_axes(&self, svg: &mut String) -> fmt::Result {
        writeln!(svg, r#"<text y="-15" font-weight="bold">{}</text>"#, self.title)?;
        let grid_style = format!(r#"stroke="{FOREGROUND_COLOR}" stroke-opacity="0.3""#);
        for &tick in self.y_ticks {
            let y = self.compute_y(tick);
            writeln!(svg, r#"<path d="M0 {y:.1}h{PANEL_WIDTH}" {grid_style}/>"#)?;
            writeln!(svg, r#"<text x="-8" y="{:.1}" text-anchor="end">{tick}</text>"#, y + 4.0)?;
        }
        for tick in EPOCH_TICKS {
            let x = compute_x(tick);
            writeln!(svg, r#"<path d="M{x:.1} 0v{PANEL_HEIGHT}" {grid_style}/>"#)?;
            write_centered_text(svg, x, PANEL_HEIGHT + 19.0, &tick.to_string())?;
        }
        write_centered_text(svg, PANEL_WIDTH / 2.0, PANEL_HEIGHT + 39.0, "Epoch")
    }

    fn write_curve(&self, svg: &mut String, history: &TrainingHistory, color: &str) -> fmt::Result {
        let last_epoch = history.epochs.len();
        let mut epochs: Vec<usize> = (1..last_epoch).collect();
        epochs.dedup_by_key(|epoch| (compute_x(*epoch) / POINT_SPACING) as u32);
        epochs.push(last_epoch);
        let style = r#"fill="none" stroke-opacity="0.7" stroke-linejoin="round""#;
        write!(svg, r#"<polyline {style} stroke="{color}" points=""#)?;
        for epoch in epochs {
            let value = (self.get_metric)(history.epochs[epoch - 1]);
            write!(svg, "{:.0},{:.1} ", compute_x(epoch), self.compute_y(value))?;
        }
        writeln!(svg, r#""/>"#)
    }

    /// Returns the y coordinate of the metric's `value`, relative to the panel.
    fn compute_y(&self, value: f32) -> f32 {
        PANEL_HEIGHT * (1.0 - (self.normalize_value)(value))
    }
}

/// Returns the x coordinate of `epoch` on a logarithmic axis, relative to the panel.
fn compute_x(epoch: usize) -> f32 {
    PANEL_WIDTH * (epoch as f32).ln() / MAX_EPOCH.ln()
}

fn write_centered_text(svg: &mut String, x: f32, y: f32, text: &str) -> fmt::Result {
    writeln!(svg, r#"<text x="{x:.1}" y="{y}" text-anchor="middle">{text}</text>"#)
}

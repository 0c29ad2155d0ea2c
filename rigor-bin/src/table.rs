//! Columns that line up.

use rigor_core::{OneLine, Text};
use unicode_width::UnicodeWidthStr;

use crate::words::HEADING;

pub(crate) fn render<const N: usize>(
    out: &mut Text,
    titles: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) {
    let rows = [titles.map(str::to_owned)].into_iter().chain(rows);
    let rows: Vec<_> = rows.map(|row| row.map(|cell| OneLine(cell).to_string())).collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    for (number, row) in rows.iter().enumerate() {
        let padded =
            |(cell, width): (&String, usize)| cell.clone() + &" ".repeat(width - cell.width());
        let line = row.iter().zip(widths).map(padded).collect::<Vec<_>>().join("  ");
        match number {
            0 => out.styled(HEADING, line.trim_end()),
            _ => write!(out, "{}", line.trim_end()),
        }
        writeln!(out);
    }
}

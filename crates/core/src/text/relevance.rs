//! Ranking documents for a query, by BM25.

use std::collections::{BTreeMap, BTreeSet};

use super::terms::terms;

/// How soon more of the same term stops counting (k1).
const SATURATION: f64 = 1.2;
/// How far a long document is marked down (b).
const LENGTH_PENALTY: f64 = 0.75;

/// Documents, ready for any number of queries.
#[derive(Default)]
pub(crate) struct Index {
    /// For each term, the documents that have it and how often.
    holders: BTreeMap<String, Vec<(usize, f64)>>,
    lengths: Vec<f64>,
}

impl Index {
    pub fn add(&mut self, document: &str) {
        let (position, terms) = (self.lengths.len(), terms(document));
        self.lengths.push(terms.len() as f64);
        for term in terms {
            let holders = self.holders.entry(term).or_default();
            match holders.last_mut().filter(|(last, _)| *last == position) {
                Some((_, count)) => *count += 1.0,
                None => holders.push((position, 1.0)),
            }
        }
    }

    /// The position and score of each document that shares a term with `query`: the best first,
    /// and equals in their own order.
    pub fn rank(&self, query: &str) -> Vec<(usize, f64)> {
        let total = self.lengths.len() as f64;
        let mean_length = self.lengths.iter().sum::<f64>() / total;
        let mut scores = BTreeMap::<usize, f64>::new();
        for holders in BTreeSet::from_iter(terms(query)).iter().flat_map(|t| self.holders.get(t)) {
            // The added 1 keeps a term's weight positive even when every document has it.
            let holding = holders.len() as f64;
            let rarity = ((total - holding + 0.5) / (holding + 0.5)).ln_1p();
            for &(position, count) in holders {
                let length =
                    1.0 - LENGTH_PENALTY + LENGTH_PENALTY * self.lengths[position] / mean_length;
                *scores.entry(position).or_default() +=
                    rarity * count * (SATURATION + 1.0) / (count + SATURATION * length);
            }
        }
        let mut ranked: Vec<_> = scores.into_iter().collect();
        ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        ranked
    }
}

/// As [`Index::rank`], for one query.
pub fn rank(query: &str, documents: &[&str]) -> Vec<(usize, f64)> {
    let mut index = Index::default();
    documents.iter().for_each(|document| index.add(document));
    index.rank(query)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(query: &str, documents: &[&str]) -> Vec<usize> {
        rank(query, documents).into_iter().map(|(position, _)| position).collect()
    }

    #[test]
    fn a_task_finds_its_lessons_in_each_language() {
        let lessons = [
            "Write dates as year, month, day.",
            "An order's id is an integer, so it is never quoted.",
            "금액이 음수이면 부호를 앞에 붙여야 합니다.",
            "날짜는 연도부터 써야 합니다.",
            "日付は年から書いてください。",
            "金額にはカンマを入れてください。",
            "订单编号必须是整数。",
        ];
        let cases: [(&str, &[usize]); 7] = [
            ("Turn the ORDERS into JSON with their ids and a date", &[1, 0]),
            ("금액을 한국어로 표시해야 합니다", &[2]),
            ("회의날짜를 쓰세요", &[3]),
            ("この金額を表示してください", &[5]),
            ("请提取订单", &[6]),
            ("It is what it is", &[]),
            ("", &[]),
        ];
        for (task, expected) in cases {
            assert_eq!(order(task, &lessons), expected, "{task}");
        }
    }

    #[test]
    fn rare_terms_and_short_documents_win_and_ties_keep_their_order() {
        assert_eq!(order("red fox", &["red hen", "red cow", "grey fox"]), [2, 0, 1]);
        assert_eq!(order("fox", &["fox hen cow pig", "", "fox"]), [2, 0]);
        assert_eq!(order("fox", &[]), [0; 0]);
    }

    #[test]
    fn a_term_in_every_document_still_counts() {
        // One document of the mean length with the term once: the score is ln(1 + 0.5 / 1.5).
        let [(0, score)] = rank("fox", &["fox"])[..] else { panic!() };
        assert!((score - (4.0f64 / 3.0).ln()).abs() < 1e-12, "{score}");
    }
}

//! The types that run code: tests of the answer's, or a script of the user's. The verdict needs the
//! sandbox, so `reflexion_checks::code` gives it.

use serde_json::{Value, json};

use super::kind::{Key, Kind, Rule, Takes, Written};
use super::values;
use crate::recipe::code::{Language, Tests};
use crate::text::Message;

const KEYS: &[Key] = &[Key::Threshold, Key::Setup, Key::EntryPoint, Key::Timeout];

/// `python-tests` and `javascript-tests`.
pub struct TestsIn(pub Language);

impl Kind for TestsIn {
    type Wanted = Tests;

    fn takes(&self) -> Takes {
        Takes::Tests(self.0)
    }

    fn keys(&self) -> &'static [Key] {
        KEYS
    }

    fn read(&self, check: Written) -> Result<Tests, Message> {
        Tests::read(check.value)
    }

    fn objection(&self, check: Written) -> Option<Message> {
        (check.threshold? > 1.0).then(|| Message::new("check.threshold.share"))
    }

    fn summary(&self, tests: Tests) -> Vec<String> {
        vec![match tests {
            Tests::Calls(calls) => {
                Message::new("summary.tests").with("count", calls.len()).to_string()
            }
            Tests::Source(source) => values::first_line(&source),
        }]
    }

    fn rule(&self, tests: Tests) -> Rule {
        Rule::Tests(self.0, tests)
    }

    fn format_check(&self) -> Option<Value> {
        Some(match self.0 {
            Language::Python => json!({ "type": "contains", "value": "def " }),
            Language::JavaScript => json!({ "type": "regex", "value": "function|=>" }),
        })
    }

    fn topic(&self) -> Option<&'static str> {
        Some(
            "test function code return output input case edge format logic handle zero negative \
             empty space loop error 테스트 함수 코드 반환 출력 입력 경우 형식 처리 음수 공백 단위 오류 \
             テスト 関数 コード 返 出力 入力 場合 形式 処理 負 空白 単位 エラー",
        )
    }
}

/// `python` and `javascript`.
pub struct ScriptIn(pub Language);

impl Kind for ScriptIn {
    /// Its source.
    type Wanted = String;

    fn takes(&self) -> Takes {
        Takes::Script(self.0)
    }

    fn keys(&self) -> &'static [Key] {
        KEYS
    }

    fn read(&self, check: Written) -> Result<String, Message> {
        values::filled(check.value)
    }

    fn summary(&self, source: String) -> Vec<String> {
        vec![values::first_line(&source)]
    }

    fn rule(&self, source: String) -> Rule {
        Rule::Script(self.0, source)
    }
}

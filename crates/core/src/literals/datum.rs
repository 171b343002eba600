//! A value of either language, as far as comparing it goes.

use std::collections::BTreeMap;

use serde_json::Value;

/// From here on a float no longer holds every integer.
const EXACT: f64 = 9_007_199_254_740_992.0;

#[derive(Clone, Debug)]
pub enum Datum {
    Null,
    Bool(bool),
    /// Its sign and all its digits.
    Integer(String),
    Float(f64),
    Text(String),
    /// Also a tuple.
    List(Vec<Datum>),
    Map(BTreeMap<String, Datum>),
    /// What JSON lacks, such as a set or bytes: its kind, and its content.
    Tagged(&'static str, Box<Datum>),
}

impl From<&Value> for Datum {
    fn from(value: &Value) -> Self {
        match value {
            Value::Null => Datum::Null,
            Value::Bool(truth) => Datum::Bool(*truth),
            Value::Number(number) => match number.as_f64().filter(|_| number.is_f64()) {
                Some(float) => Datum::Float(float),
                None => Datum::Integer(number.to_string()),
            },
            Value::String(text) => Datum::Text(text.clone()),
            Value::Array(items) => Datum::List(items.iter().map(Datum::from).collect()),
            Value::Object(map) => {
                Datum::Map(map.iter().map(|(key, it)| (key.clone(), it.into())).collect())
            }
        }
    }
}

impl Datum {
    pub fn set(items: impl IntoIterator<Item = Datum>) -> Self {
        let members = items.into_iter().map(|it| (it.identity(), Datum::Null));
        Datum::Tagged("set", Box::new(Datum::Map(members.collect())))
    }

    /// As in JSON, where the key `1` is written `"1"`.
    pub(crate) fn into_key(self) -> String {
        match self {
            Datum::Text(text) => text,
            other => other.identity(),
        }
    }

    /// A text that only equal values share.
    pub fn identity(&self) -> String {
        let list = |items: Vec<String>| items.join(",");
        match self {
            Datum::Null => "null".into(),
            Datum::Bool(truth) => truth.to_string(),
            Datum::Integer(digits) => digits.clone(),
            Datum::Float(number) if !number.is_finite() => (if number.is_nan() {
                "NaN"
            } else if *number > 0.0 {
                "Infinity"
            } else {
                "-Infinity"
            })
            .into(),
            Datum::Float(number) if number.fract() == 0.0 && number.abs() < EXACT => {
                (*number as i64).to_string()
            }
            Datum::Float(number) => Value::from(*number).to_string(),
            Datum::Text(text) => Value::from(text.as_str()).to_string(),
            Datum::List(items) => format!("[{}]", list(items.iter().map(Self::identity).collect())),
            Datum::Map(map) => {
                let entry =
                    |(key, it): (&String, &Datum)| format!("{}:{key}:{}", key.len(), it.identity());
                format!("{{{}}}", list(map.iter().map(entry).collect()))
            }
            Datum::Tagged(kind, content) => format!("{kind}({})", content.identity()),
        }
    }

    /// `1` is `1.0` but not `true`, and the order of keys does not matter.
    pub fn is(&self, actual: &Datum) -> bool {
        self.fits(actual, is_integer)
    }

    /// Whether `actual` may be what was meant, by an expected integer that has lost digits to a float.
    pub fn may_have_been(&self, actual: &Datum) -> bool {
        self.fits(actual, |float, digits| {
            let shortest = format!("{float:e}");
            let kept = shortest.split('e').next().unwrap_or_default().len();
            is_integer(float, digits) || kept > 15 && digits.parse() == Ok(float)
        })
    }

    /// `stands_for` compares a float of its own with an integer of `actual`.
    fn fits(&self, actual: &Datum, stands_for: fn(f64, &str) -> bool) -> bool {
        use Datum::*;
        let fits = |(a, b): (&Datum, &Datum)| a.fits(b, stands_for);
        match (self, actual) {
            (Null, Null) => true,
            (Bool(a), Bool(b)) => a == b,
            (Integer(a), Integer(b)) | (Text(a), Text(b)) => a == b,
            (Float(a), Float(b)) => a == b || a.is_nan() && b.is_nan(),
            (Float(float), Integer(digits)) => stands_for(*float, digits),
            (Integer(digits), Float(float)) => is_integer(*float, digits),
            (List(a), List(b)) => a.len() == b.len() && a.iter().zip(b).all(fits),
            (Map(a), Map(b)) => a.keys().eq(b.keys()) && a.values().zip(b.values()).all(fits),
            (Tagged(a, inner), Tagged(b, other)) => a == b && fits((inner, other)),
            _ => false,
        }
    }

    /// None if JSON cannot hold it.
    pub fn to_json(&self) -> Option<Value> {
        Some(match self {
            Datum::Null => Value::Null,
            Datum::Bool(truth) => (*truth).into(),
            Datum::Integer(digits) => crate::recipe::json::parse(digits).ok()?,
            Datum::Float(number) => serde_json::Number::from_f64(*number)?.into(),
            Datum::Text(text) => text.as_str().into(),
            Datum::List(items) => items.iter().map(Self::to_json).collect::<Option<_>>()?,
            Datum::Map(map) => {
                let entry = |(key, it): (&String, &Datum)| Some((key.clone(), it.to_json()?));
                Value::Object(map.iter().map(entry).collect::<Option<_>>()?)
            }
            Datum::Tagged(..) => return None,
        })
    }
}

/// `2 ** 60` is 1152921504606846976, and JavaScript prints it as 1152921504606847000. It is both.
fn is_integer(float: f64, digits: &str) -> bool {
    let float = float + 0.0;
    float.fract() == 0.0 && (format!("{float:.0}") == digits || float.to_string() == digits)
}

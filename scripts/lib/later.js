// The Rust code that the page's first screen does without, which scripts/split.js moves out of its way.

/**
 * Each is a pattern for a function's name. A wrong one breaks nothing, but has the first screen wait
 * for the second module, which tests/browser/playback.spec.js notices.
 */
export const LATER = [
  // Other views, and dialogs.
  ...under("ui::", "compare:: learn:: notebook:: offline::(dialog|news|progress)"),
  ...under("ui::connect::", "body form:: in_page:: parts:: server:: transfer::Transfer>::start"),
  ...under("ui::present::", "view progress controls talk:: input:: fit::"),
  ...under("ui::library::", "library section row run_row draft_row experiment_row bin::"),
  ...under("ui::share::", "brief:: class:: dialog:: embed:: ending:: fields:: outlet::"),
  ...under("ui::widgets::", "overlays::modal::draw traces::"),

  // What the opening recipe and its run do not show.
  ...under("ui::recipe::", "schema:: code:: rubric:: sources:: try_check:: yaml::"),
  ...under("ui::recipe::", "agents::(chore|citations) exercise::(form|lock) handout::"),
  ...under("ui::recipe::checks::", "form value_fields bound"),
  ...under("ui::stage::", "slide:: turn:: chart::chart> fork::(branches|column)"),
  ...under("ui::stage::", "unsent:: fork::rewriting"),
  ...under("ui::stage::verdicts::", "bare_outcomes code_run"),
  ...under("ui::stage::scene::", "room:: tree:: furniture::"),
  ...under("ui::stage::work::", "moves:: research:: plan:: passages:: latest asking calls_of"),
  ...under("ui::stage::work::", "last_prompt"),
  ...under("recipe::", "chore:: rubric:: code::Test"),
  ...under("record::", "work::(Room|Spot|Thing|Passage) verdict::(Review|TestResult|CodeRun|Mark)"),
  ...under("record::", "call::Tool.*::de:: fork::Fork.*::de:: tree::"),
  ...under("", "checks::code:: share::line:: files::cases::types::"),

  // What only the person sets off.
  ...under("ui::state::", "session::(Session>::start|Live) sharing::hand_ins_in"),
  ...under(
    "App>::",
    "compare open_cell run(?!s_) go_on fork import take_in take_back add_documents",
  ),
  ...under("App>::", "open_link unpack embed enter open_hand_in edit_recipe_of export_draft"),
  ...under("App>::", "read_documents report next_cases wants_documents"),
  ...under("files::", "cases::sight:: cases::names:: unfinished::"),
  ...under("App>::", "open_shared show_own show_latest_solution"),
  ...under("Comparison>::", "restore open export halt load show"),
  ...under("browser::", "runner:: jobs:: experiments:: importer:: thread:: channel:: in_page::"),
  ...under("browser::", "sign_in::(start|Return>::finish) api::(check|run|compare|read_cases)"),
  ...under("reflexion::", "learn::stopping:: share::hand_in:: compare::view::Snapshot"),
  ...under("share::locks::", "objection with_open_part"),
  ...under("", "Languages>::change_to Editor>::save Draft>::read"),
  ...under("Editor>::", "step finish change_yaml retype survey_while unseen_cases runnable"),
  ...under("^<?reflexion::", "editing::(patch|retyping):: browser::(drafts::Saver>::save|runs::)"),
  ...under("", "History<.*>::(record|amend|step) Recipe>::(reread|problems_in|demands_on_cases)"),
  ...under(
    "",
    "browser::backlog::(keep|enter|retry) browser::bin::(put|destroy) ui::keys::keep_caret",
  ),
  ...under("", "Exercise>::read_present Recipe>::(broken_locks|goal_problems)"),
  "^<reflexion::\\S+ as serde_core::ser::Serialize>",

  // Corners of libraries.
  ...under("", "::lexical:: ::future_to_promise float_to_decimal_common_exact"),
  ...under("", ">::elements any_view::elements:: into_any_attr::(rebuild|clone)"),
];

/**
 * @param {string} prefix
 * @param {string} names separated by spaces
 */
function under(prefix, names) {
  return names.split(" ").map((name) => prefix + name);
}

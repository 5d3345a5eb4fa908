"""The catalog of every message that the package shows to a student, in English and in Chinese."""

from dataclasses import dataclass
from typing import ClassVar, Literal

type Language = Literal["en", "zh"]


@dataclass(frozen=True)
class Message:
    english: str
    chinese: str
    language: ClassVar[Language] = "en"

    def format(self, **values: object) -> str:
        """Fill in the values. The field {restart} is always the sentence RESTART."""
        return self.get_template().format(restart=RESTART.get_template(), **values)

    def get_template(self) -> str:
        return self.chinese if Message.language == "zh" else self.english


# ---- Settings and data ----

INVALID_VALUE = Message(
    "{name} must be {requirement}; got {value}.",
    "{name} 应为{requirement}，现在是 {value}。",
)
INTEGER_REQUIREMENT = Message(
    "an integer, {minimum} or more, with no point or comma (write 20000, not 20,000)",
    "不小于 {minimum} 的整数，不带小数点或逗号（写 20000，不要写 20,000）",
)
RANGE_REQUIREMENT = Message("two different numbers", "两个不同的数")
QUERY_REQUIREMENT = Message(
    "two numbers, or a list of such pairs", "两个数，或由这样的点组成的列表"
)
RATE_REQUIREMENT = Message("one number above 0, such as 0.01", "一个大于 0 的数，例如 0.01")
POINT_REQUIREMENT = Message(
    "{count} number(s), one for each feature of X ({names})",
    " {count} 个数，对应 X 的各个特征（{names}）",
)
WRONG_FEATURE_COUNT = Message(
    "X_train must have two features; got shape {shape}.",
    "X_train 应有两个特征，现在的形状是 {shape}。",
)
CONSTANT_FEATURE = Message(
    "Feature {name} of X_train must vary, and have no missing values; got {low} to {high}.",
    "X_train 的特征 {name} 的取值不能全都相同，也不能缺失；现在最小是 {low}，最大是 {high}。",
)
WRONG_LABELS = Message(
    "y_train must have the labels 0 and 1, and no others; got {labels}.",
    "y_train 应有 0 和 1 两种标签，不能有别的；现在是 {labels}。",
)
OUT_OF_RANGE = Message(
    "Note: {name} has {feature} = {value:g}, outside your data's range of {low:g} to {high:g}.",
    "注意：{name} 的 {feature} = {value:g}，超出了数据的范围（{low:g} 到 {high:g}）。",
)
ROW_NUMBERS_IN_TRAINING_SET = Message(
    "Feature {column} only counts the rows. A model that learns from row numbers looks far better "
    "than it is. Choose another column in `columns`. "
    "If it is a real feature, delete the line %check data.",
    "特征 {column} 只是行的编号。用编号训练，准确率会虚高。请在 columns 中换一列。"
    "如果它确实是特征，请删掉 %check data 这一行。",
)
IDENTIFIER_FEATURE = Message(
    "Column {column} of X looks like an ID or a row number. A model that learns from it can look "
    "far better than it is. Leave it out of X. "
    "If it is a real feature, add check_columns=False to the call.",
    "X 的 {column} 列看起来是 ID 或行的编号。用它训练，准确率可能虚高，请不要把它选进 X。"
    "如果它确实是特征，请在调用时加上 check_columns=False。",
)
NUMERIC_COLUMN_NAMES = Message(
    "Every column name of X is a number: {names}. So the first sample was probably read as the "
    "header. Read the file with header=None. "
    "If these are real names, add check_columns=False to the call.",
    "X 的列名全都是数字：{names}。第一个样本多半被当成了表头，读文件时请加上 header=None。"
    "如果它们确实是列名，请在调用时加上 check_columns=False。",
)

# ---- %check ----

CORRECT = Message("Correct! {name} passed its check.", "答对了！{name} 通过了检查。")
NOT_ANSWERED = Message("Not answered yet.", "还没有作答。")
UNKNOWN_CHECK = Message(
    "There is no check for {name!r}. Check its spelling.",
    "没有针对 {name!r} 的检查。请核对拼写。",
)
NOT_CHECKED = Message(
    "Not checked. Give your function the name {name}, and run the whole cell.",
    "没有检查。请把函数命名为 {name}，再运行整个单元格。",
)
FAILED_CALL = Message("Not correct yet: {name}({arguments})", "还不对：{name}({arguments})")
ACTUAL_RESULT = Message("It returned {actual}", "它返回了 {actual}")
EXPECTED_RESULT = Message("It should return {expected}", "应该返回 {expected}")
RAISED_ERROR = Message("It raised {error}", "运行时出错：{error}")
MODIFIED_ARGUMENT = Message(
    "It changed {name}, which the program still needs. Work on np.copy({name}).",
    "它改动了 {name}，而程序后面还要用。请对 np.copy({name}) 做运算。",
)
READS_GLOBALS = Message("It reads the global variable {names}.", "它用到了全局变量 {names}。")
SEE_TROUBLESHOOTING = Message(
    'For help, open "Stuck?" in 1.3.',
    "需要帮助的话，请打开 1.3 节的“卡住了？”。",
)
SEE_HINT = Message(
    'For help, open "Show a hint" in this exercise.',
    "需要帮助的话，请打开这道练习的“查看提示”。",
)
LINE_DESCRIPTION = Message("[w1, w2], b", "[w1, w2], b")
NUMBER_DESCRIPTION = Message("one number", "一个数")
FEATURES_DESCRIPTION = Message(
    "X and a new column, all finite", "X 再加一个新的列，其中都是有限的数"
)
PARAMETERS_SWAPPED = Message(
    "w and b are swapped. Return w first.", "w 和 b 的顺序反了，请先返回 w。"
)
CLASSES_SWAPPED = Message(
    "Good line, but the sides are swapped. Change every sign.",
    "直线的位置对了，但两侧的类别反了。请把每个数都变号。",
)
MISCLASSIFIED = Message(
    "It misclassifies {count} points, such as {point}.",
    "分错了 {count} 个点，例如 {point}。",
)
OFF_BOUNDARY = Message(
    "That point has z = {z:.4g}, but the decision boundary has z = 0.",
    "这个点的 z = {z:.4g}，而决策边界上 z = 0。",
)
WRONG_ROW_COUNT = Message(
    "That has {actual} rows, but it needs {expected}.",
    "结果有 {actual} 行，应该有 {expected} 行。",
)
LOW_ACCURACY = Message("The accuracy is only {accuracy:.1%}.", "准确率只有 {accuracy:.1%}。")

# ---- %%hand_in ----

NO_REPORT = Message(
    "No report was written. If you made one before, it is out of date.",
    "没有生成报告。如果以前生成过，那份已经过时了。",
)
RESTART = Message(
    "To make a new report, click the cell that starts with %%hand_in, and choose "
    "Kernel > Restart Kernel and Run up to Selected Cell.",
    "要重新生成报告，请点击以 %%hand_in 开头的单元格，再选择 "
    "Kernel > Restart Kernel and Run up to Selected Cell。",
)
OUT_OF_DATE = Message(
    "The notebook's results are out of date: its cells did not all run, from top to bottom.",
    "笔记本里的结果已经过时：各单元格没有从上到下全部运行一遍。",
)
CELL_FAILED = Message(
    'The cell "{title}" failed with {error}\nIf it has a mistake, fix it.',
    "单元格“{title}”运行时出错：{error}\n如果代码有误，请先改正。",
)
INTERRUPTED = Message(
    "Interrupted. No report was written. Run this cell again.",
    "运行被中断，没有生成报告。请重新运行这个单元格。",
)
CELLS_OMITTED = Message(
    "Your report leaves out the cells that start with these lines:\n{first_lines}\n"
    "Scratch work may stay out, and settings belong in 1.1. If a cell must be handed in, give it "
    'a first line "# Your program: ...", with a title of its own, and put it above the %%hand_in '
    "cell. The report has only the values that a cell prints, so use print.\n{restart}",
    "以下面各行开头的单元格，不在你的报告里：\n{first_lines}\n"
    "草稿不必放进报告，设置请写在 1.1 节。如果某个单元格必须提交，请在它的开头加一行"
    "“# 你的程序：……”，标题不能与别的重复，并把它放在 %%hand_in 单元格的上方。"
    "报告里只有用 print 打印出来的值。\n{restart}",
)
MISSING_NAME = Message(
    'Type your name after "Name:", above the first heading. Then run this cell again.',
    "请在第一个标题上方的“姓名：”后面填上姓名，再运行这个单元格。",
)
MISSING_PLACEHOLDER = Message(
    "Put back the line {placeholder}, and run this cell again.",
    "请恢复 {placeholder} 这一行，再运行这个单元格。",
)
DEFINED_OUTSIDE = Message(
    '{name} is defined in the cell that starts with "{first_line}". That cell has no line '
    '"# Your program", so your report would not have its code.\n'
    "Move the function into your program, in place of any other {name}, and delete that cell.",
    "以“{first_line}”开头的单元格定义了 {name}。"
    "它没有“# 你的程序”这一行，其中的代码不会进入报告。\n"
    "请把这个函数移到程序的单元格里，替换原有的 {name}，再删掉那个单元格。",
)
FIX_FUNCTION = Message("Fix {name}.", "请改正 {name}。")
FIX_DATA = Message("Fix the data in 1.2.", "请改正 1.2 节的数据。")
SCRIPT_FAILED = Message(
    "Your program, run alone, fails.\n{traceback}\n{contents}\n"
    'It has only the cells with a line "# Your program", so keep your imports in those. '
    "It cannot ask for input().\nFix it.",
    "你的程序单独运行时出错了。\n{traceback}\n{contents}\n"
    "程序只包含带有“# 你的程序”这一行的单元格，import 也要写在这些单元格里。"
    "程序里不能用 input()。\n请改正。",
)
NO_FIGURE = Message(
    "The cells of your program did not all run, or its plots were removed.\n{contents}\n"
    "If you removed the plots, put them back.",
    "程序的单元格没有全部运行，或者画图的代码被删掉了。\n{contents}\n"
    "如果删过画图的代码，请先恢复。",
)
TOO_MUCH_OUTPUT = Message(
    "Your program prints more than {lines:,} lines or {megabytes:g} MB. "
    "Remove any print inside step, loss or a loop.",
    "程序的输出超过了 {lines:,} 行或 {megabytes:g} MB。请删掉 step、loss 或循环里的 print。",
)
TIMED_OUT = Message(
    "Your program did not end within {minutes:g} minutes. "
    "Look for a loop that never ends, or use fewer epochs.",
    "程序在 {minutes:g} 分钟内没有结束。请检查是否有死循环，或者减少 epochs。",
)
REPORT_TOO_LARGE = Message(
    "Your report would be larger than {megabytes:g} MB. Draw fewer figures.",
    "报告会超过 {megabytes:g} MB。请少画一些图。",
)
LOSS_NOT_FINITE = Message(
    "Your loss is nan or inf. Compute it from z, as 1.4 says.",
    "损失是 nan 或 inf。请按 1.4 节的方法由 z 求损失。",
)
VALUE_DIFFERS = Message(
    "{name} is {notebook_value} in the notebook, but {program_value} in your program.\n"
    "Change {name} only in a cell of your program. In any other cell, use another name. "
    "Any random numbers must come from np.random.default_rng(seed).",
    "{name} 在笔记本中是 {notebook_value}，在程序中却是 {program_value}。\n"
    "请只在程序的单元格里修改 {name}；在别的单元格里，请换一个名字。"
    "随机数都要来自 np.random.default_rng(seed)。",
)
WRITE_FAILED = Message(
    "A file cannot be written: {error}\n"
    "Close it in other programs, or move the notebook to a directory that you can write to.",
    "无法写入文件：{error}\n请在其他程序中关闭它，或把笔记本移到你自己的文件夹。",
)
WRITTEN = Message(
    "Written from your cells as they were last run. Open my_homework.html, and read it before you "
    "hand it in.\nIf it is already open, close it and reopen it. It is in {directory}\n"
    "If you edit or delete a cell, you need a new report. {restart}",
    "已按各单元格最后一次运行时的内容生成报告。请打开 my_homework.html，通读后再提交。\n"
    "如果它已经打开，请关闭后重新打开。它位于 {directory}\n"
    "修改或删除单元格之后，这份报告就过时了。{restart}",
)
FILES_MOVED = Message(
    "Your earlier {names} moved to {directory}",
    "原有的 {names} 已移到 {directory}",
)
EMPTY_FIELDS = Message("Still empty: {fields}", "还没有填写：{fields}")
BARE_LABELS = Message(
    'Nothing directly follows "Answer:" under: {headings}\n'
    'Start each answer after its "Answer:". Keep the ## headings that you were given, but add '
    "none: a heading ends the answer. If you added one, remove its ##. Then run this cell again.",
    "这些标题下的“答：”后面没有紧跟内容：{headings}\n"
    "请把答案从“答：”后面写起。原有的 ## 标题要保留，但不要自己添加：答案遇到标题就结束了。"
    "如果自己加过标题，请去掉它的 ##。然后重新运行这个单元格。",
)
SEED_DIFFERS = Message(
    "Your seed is {seed}, which is not your student number {number}. "
    "If your teacher asks for that seed, set it in 1.1. {restart} "
    "Your numbers will change, so redo the answers that use them, and run that cell again.",
    "你的随机种子是 {seed}，不是你的学号 {number}。如果老师要求用学号，请在 1.1 节修改。{restart}"
    "结果会随之改变，请重做用到这些数的答案，再运行一次 %%hand_in 单元格。",
)
PROGRAM_CONTENTS = Message("The cells of your program: {titles}", "程序包含的单元格：{titles}")
DUPLICATE_TITLE = Message(
    'Only the last "{title}" that you ran is used, because each title counts once.\n'
    "If you have two, delete the one that you do not need, or give each its own title. {restart}",
    "同一个标题只算一次，所以“{title}”只采用了最后运行的一个。\n"
    "如果现在还有两个，请删掉不需要的那个，或者给它们起不同的标题。{restart}",
)
COPIED_CELL = Message(
    'You ran two cells with the title "{title}", but with different code.\n'
    "If only one is left, a restart is enough. Otherwise, delete the one that you do not need. "
    "If you must hand in both, give the new one its own title and its own variable names.",
    "你运行过两个标题都是“{title}”的单元格，代码却不同。\n"
    "如果现在只剩一个，重启内核即可；否则请删掉不需要的那个。"
    "如果两个都要提交，新的那个必须另起标题，并换用别的变量名。",
)
AUTHOR_COMMENT = Message("# Name: {name}\n", "# 姓名：{name}\n")
FIGURE_ALT_TEXT = Message("picture", "图")

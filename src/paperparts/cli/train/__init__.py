from cyclopts import App

app = App(name="train")
for model in ("lines", "glyphs", "words", "formulas", "tables", "references", "mdt", "tokenizer"):
    app.command(f"paperparts.cli.train.{model}:{model}", name=model)

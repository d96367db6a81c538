from cyclopts import App

app = App(name="train")
for model in ("lines", "roles", "tables", "formulas", "references", "glyphs", "words", "mdt", "tokenizer"):
    app.command(f"paperparts.cli.train.{model}:{model}", name=model)

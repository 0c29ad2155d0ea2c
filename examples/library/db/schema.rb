# frozen_string_literal: true

ActiveRecord::Schema.define(version: 2024_03_01_090000) do
  create_table "books", force: :cascade do |t|
    t.string "title", null: false
    t.string "author", null: false
    t.string "slug", null: false
    t.integer "status", default: 0, null: false
    t.index ["slug"], name: "index_books_on_slug", unique: true
  end

  create_table "loans", force: :cascade do |t|
    t.integer "book_id", null: false
    t.integer "member_id", null: false
    t.date "due_on", null: false
    t.datetime "returned_at"
  end

  create_table "members", force: :cascade do |t|
    t.string "name", null: false
    t.string "email", null: false
    t.string "card_number", null: false
  end

  add_foreign_key "loans", "books"
  add_foreign_key "loans", "members"
end

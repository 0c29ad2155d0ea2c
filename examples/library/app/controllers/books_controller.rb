# frozen_string_literal: true

class BooksController < ActionController::Base
  def index
    @books = Book.order(:title)
  end

  def show
    @book = Book.from_param(params[:id])
  end

  def destroy
    Book.from_param(params[:id]).lost!
    redirect_to catalogue_path
  end
end

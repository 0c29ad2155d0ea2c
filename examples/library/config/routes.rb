# frozen_string_literal: true

Rails.application.routes.draw do
  resources :books, only: %i[index show destroy]
  resources :loans, only: %i[index create] do
    get :borrower, on: :collection
    post :renew, :remind, on: :member
  end
end
